// One screen of questions. An urgent answer ends the visit there.

import { complaintAbout, visitSoFar } from "../interview/answers.js";
import { READINGS, asksUnit, fieldOf, fixUnits, isInDoubt, unitQuestion } from "../interview/readings.js";
import { dropDraft, findDraft, keepDraft } from "../interview/draft.js";
import { STEPS, isUrgent, isUrgentSoFar, questionsOn, saveDraft, stepsToCome } from "../interview/steps.js";
import { button, element, replacePage } from "../parts/dom.js";
import { showPage } from "../parts/frame.js";
import { questionControl } from "../parts/question.js";
import { actionCard, notice } from "../parts/result.js";
import { isErased, keptRecord, recordsOf } from "../records/kept.js";
import { say } from "../records/preferences.js";
import { HEADINGS, REPLIES, SCREENS, SECTIONS } from "../shared.js";

const withUnits = (names) => names.flatMap((name) => (READINGS.includes(name) ? [name, unitQuestion(name)] : name));
const OTHER_TESTS = withUnits(SECTIONS.glucose.slice(SECTIONS.glucose.indexOf("has_other_tests") + 1));

// With the two questions that are the app's own. Once a visit is saved, withdrawing consent means erasing the person.
function questionsToDraw({ id, code, kind, step, repeat }) {
  if (repeat) return repeat.questions;
  const isNewHere = kind === "screening" || !recordsOf(code).length;
  if (step !== STEPS[0] || !isNewHere) return questionsOn(step);
  return [...(keptRecord(id) ? [] : ["consent"]), ...questionsOn(step), "household"];
}

const sectionsAsked = ({ step }, { asked }) =>
  SCREENS[step].filter((section) => SECTIONS[section].some((question) => asked.has(question)));

function titleKey(draft, visit) {
  if (draft.repeat) return "app.enter_repeat";
  if (draft.step === STEPS[0]) return draft.kind === "screening" ? HEADINGS[draft.step] : "choice.follow_up";
  return HEADINGS[sectionsAsked(draft, visit)[0] ?? draft.step];
}

function introduction(draft, { flow, inputs }) {
  const hint = (key) => element("p", { class: "hint" }, say(key));
  if (draft.repeat) return notice(say(`first.${draft.repeat.step}`));
  if (draft.step === STEPS[0] && inputs.standing.unseen) return notice(say("reason.history_unseen"));
  if (draft.step === STEPS[0] && draft.kind === "follow_up") return hint("form.follow_up_answers");
  if (draft.step === "body") return hint("form.skip_if_unmeasured");
  if (draft.step !== "glucose" || draft.urgentShown) return undefined;
  if (flow.prompt.test) return actionCard("test");
  return flow.prompt.audit ? notice(say("audit.selected")) : element("p", {}, say(REPLIES.has_reading));
}

function arranged(draft, visit, controls) {
  const nodeOf = (name) => controls.get(name).node;
  const names = [...controls.keys()];
  if (draft.step === "glucose") {
    const open = OTHER_TESTS.some((name) => draft.typed[name]);
    const summary = element("summary", {}, say("app.other_tests"));
    const folded = element("details", { open }, summary, OTHER_TESTS.map(nodeOf));
    return [names.filter((name) => !OTHER_TESTS.includes(name)).map(nodeOf), folded];
  }
  const laterSections = draft.step === "body" ? sectionsAsked(draft, visit).slice(1) : [];
  const headingAbove = (name) =>
    laterSections.filter((it) => SECTIONS[it][0] === name).map((it) => element("h2", {}, say(HEADINGS[it])));
  return names.map((name) => [headingAbove(name), nodeOf(name)]);
}

function progressBar({ step, repeat }) {
  const mark = (each) => element("i", { class: STEPS.indexOf(each) <= STEPS.indexOf(step) && "reached" });
  return !repeat && element("div", { class: "progress" }, STEPS.filter((each) => each !== "ketones").map(mark));
}

export function formPage(id) {
  const draft = findDraft(id);
  if (!draft) return undefined;
  const controls = new Map(
    withUnits(questionsToDraw(draft)).map((name) => [name, questionControl(draft, name, (text) => answer(name, text))]),
  );
  const refusal = notice(say("form.no_consent"));
  const urgentReminder = actionCard("urgent");
  const next = button("primary", advance);
  const stepAfter = (visit) => stepsToCome(draft, visit).find((step) => step !== draft.step);
  let showsComplaints = false;

  // Show the questions that now apply, and give the visit so far with the first control that needs correcting.
  function update() {
    const visit = visitSoFar(draft);
    const refused = draft.typed.consent === "no";
    let firstWrong;
    for (const reading of READINGS) if (asksUnit(draft.typed, reading)) visit.asked.add(unitQuestion(reading));
    for (const [name, { node, complain }] of controls) {
      node.hidden = name !== "consent" && (refused || !(visit.asked.has(name) || name === "household"));
      const complaint = node.hidden ? undefined : complaintAbout(draft, name, visit);
      complain(showsComplaints && complaint ? say(complaint, fieldOf(draft.typed, name)) : undefined);
      if (complaint) firstWrong = firstWrong ?? node;
    }
    const urgent = isUrgent(visit);
    if (urgent && keptRecord(id) && !isUrgentSoFar(draft)) draft.urgentShown = true;
    refusal.hidden = !refused;
    // An emergency is shown before consent, but nothing is saved until there is consent.
    const consented = draft.typed.consent === "yes";
    urgentReminder.hidden = !(urgent && (draft.urgentShown || !consented));
    const untested = draft.step === "glucose" && !["meter", ...OTHER_TESTS].some((name) => draft.typed[name]?.trim());
    const goesOn = (!urgent || draft.urgentShown) && stepAfter(visit);
    const label = untested ? "app.no_test" : goesOn ? "app.next" : "app.see_result";
    next.textContent = say(refused ? "app.done" : label);
    return { visit, urgent, consented, refused, firstWrong };
  }

  function answer(name, text) {
    if (isErased(draft.code)) return leave("#"); // in another tab
    draft.typed[name] = text;
    if (READINGS.includes(name)) {
      delete draft.typed[unitQuestion(name)];
      for (const radio of controls.get(unitQuestion(name)).node.querySelectorAll("input")) radio.checked = false;
    }
    keepDraft(draft);
    const { urgent, consented, refused } = update();
    // A number is judged only once it is whole: the 2 of 25 would be a dangerously low glucose.
    if (refused || draft.step === "glucose" || draft.repeat || fieldOf(draft.typed, name)?.unit || name === "household")
      return;
    if (!urgent) draft.urgentShown = false;
    else if (!consented) scrollTo(0, 0);
    else if (!draft.urgentShown) finish();
  }

  function advance() {
    if (isErased(draft.code)) return leave("#");
    showsComplaints = true;
    const { visit, urgent, consented, refused, firstWrong } = update();
    if (refused) return leave("#");
    // No other question may hold up an urgent result, except a repeat that would replace its reading.
    const endsHere = urgent && !draft.urgentShown;
    if (
      firstWrong &&
      (!endsHere || !consented || draft.repeat || READINGS.some((it) => controls.has(it) && isInDoubt(draft.typed, it)))
    ) {
      firstWrong.closest("details")?.setAttribute("open", "");
      firstWrong.querySelector("input").focus({ preventScroll: true });
      return firstWrong.scrollIntoView({ block: "center" });
    }
    if (READINGS.some((it) => controls.has(it))) fixUnits(draft.typed);
    if (draft.repeat) draft.repeated.push(draft.repeat.step);
    else if (!firstWrong) draft.passed.push(draft.step);
    delete draft.repeat;
    draft.urgentShown = urgent && draft.urgentShown;
    const step = stepAfter(visit);
    return !step || endsHere ? finish() : move(step);
  }

  function move(step) {
    draft.step = step;
    keepDraft(draft);
    showPage(formPage(id));
  }

  function leave(address) {
    dropDraft(draft);
    replacePage(address);
  }

  // The visit is saved before its result is shown, so there is no Save button to forget.
  function finish() {
    saveDraft(draft);
    leave(`#person/${draft.code}`);
  }

  // Enter on a keypad moves to the next box, and from the last one to the next screen.
  function onkeydown(event) {
    if (event.key !== "Enter" || event.target.type !== "text") return;
    event.preventDefault();
    const shown = [...form.querySelectorAll("input")].filter(
      (input) => !input.closest("[hidden], details:not([open])"),
    );
    const following = shown[shown.indexOf(event.target) + 1];
    if (following) following.focus();
    else advance();
  }

  const back = draft.repeat
    ? () => leave(`#person/${draft.code}`)
    : draft.passed.length
      ? () => move(draft.passed.pop())
      : "#";
  const { visit } = update();
  const questions = arranged(draft, visit, controls);
  const form = element("div", { class: "form", "data-step": draft.step, onkeydown }, questions, refusal);
  return {
    title: say(titleKey(draft, visit)),
    content: [progressBar(draft), urgentReminder, introduction(draft, visit), form],
    footer: [button("", back, say("app.back")), next],
  };
}
