// Line drawings on a 24-unit square. Each action has its own shape, for those who cannot tell the colours apart.

const RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const DRAWINGS = {
  urgent: "M12 3 2 20.5h20zM12 10v4.5M12 17.5v.1",
  refer: "M2 21h20M5 21V4h14v17M12 7v6M9 10h6M10 21v-4h4v4",
  invalid: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  not_screened: `${RING}M8 12h8`,
  test: "M12 2.5c4 5 6.5 8 6.5 12.5a6.5 6.5 0 0 1-13 0C5.5 10.5 8 7.5 12 2.5zM9 15a3 3 0 0 0 3 3",
  advise: "M3 4h18v13H11l-5 4v-4H3zM8 8.5h8M8 12.5h5",
  routine: `${RING}M7.5 12.5l3 3 6-6.5`,
  add: "M12 5v14M5 12h14",
  export: "M12 3v12M7 10.5l5 5 5-5M4 20h16",
  import: "M12 16V4M7 8.5l5-5 5 5M4 20h16",
  share: "M4 12l16-8-6 16-3-6zM11 14l9-10",
  home: "M3 11.5l9-8 9 8M5.5 10v10h13V10M10 20v-5h4v5",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7z",
  saved: "M4.5 12.5l5 5 10-11",
  search: "M3.5 10.5a7 7 0 1 0 14 0a7 7 0 1 0-14 0M15.5 15.5 21 21",
  settings: "M3 6h18M3 12h18M3 18h18M8 3.5v5M16 9.5v5M10 15.5v5",
};
const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const drawing = document.createElementNS(SVG, "svg");
  drawing.setAttribute("viewBox", "0 0 24 24");
  drawing.setAttribute("aria-hidden", "true");
  drawing.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", DRAWINGS[name]);
  return drawing;
}
