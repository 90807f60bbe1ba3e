// Fills in a form with the engine of ODK Web Forms.
import { loadForm } from "./engine.js";

const nodes = (parent) => (parent.currentState.children ?? []).flatMap((node) => [node, ...nodes(node)]);
const nameOf = (node) => node.currentState.reference.split("/").pop();
let form, root;

globalThis.webForms = {
  async load(xml, list) {
    form = await loadForm(xml, { fetchFormAttachment: async () => new Response(list, { headers: { "content-type": "text/csv" } }) });
    if (form.status === "failure") throw form.error;
  },
  async open(sent) {
    const edit = { inputType: "FORM_INSTANCE_INPUT_RESOLVABLE", resolveInstance: () => sent, attachments: new Map() };
    root = (sent ? await form.editInstance(edit) : form.createInstance()).root;
  },
  // Meets each question in turn. Those not in `answers` get "no", or nothing if optional. Gives each answer's time.
  answer(answers) {
    const times = [];
    for (const node of nodes(root)) {
      const { relevant, required, readonly, instanceValue } = node.currentState;
      const value = answers[nameOf(node)] ?? (required && !instanceValue ? "no" : null);
      if (relevant && !readonly && value !== null && ["input", "select"].includes(node.nodeType)) {
        const start = performance.now();
        if (node.nodeType === "select") node.selectValues([value]);
        else node.setValue(value);
        times.push(performance.now() - start);
      }
    }
    return times;
  },
  violations: () => root.validationState.violations.map((each) => each.reference),
  submission: () => root.instanceState.instanceXML,
};
