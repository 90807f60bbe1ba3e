import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.javarosa.core.model.Constants;
import org.javarosa.core.model.FormDef;
import org.javarosa.core.model.FormIndex;
import org.javarosa.core.model.SelectChoice;
import org.javarosa.core.model.data.DateTimeData;
import org.javarosa.core.model.data.DecimalData;
import org.javarosa.core.model.data.IAnswerData;
import org.javarosa.core.model.data.MultipleItemsData;
import org.javarosa.core.model.data.SelectOneData;
import org.javarosa.core.model.data.helper.Selection;
import org.javarosa.core.model.instance.InstanceInitializationFactory;
import org.javarosa.core.model.instance.TreeElement;
import org.javarosa.core.model.utils.DateUtils;
import org.javarosa.core.reference.PrefixedRootFactory;
import org.javarosa.core.reference.Reference;
import org.javarosa.core.reference.ReferenceManager;
import org.javarosa.core.reference.ResourceReference;
import org.javarosa.core.services.PropertyManager;
import org.javarosa.form.api.FormEntryController;
import org.javarosa.form.api.FormEntryModel;
import org.javarosa.form.api.FormEntryPrompt;
import org.javarosa.model.xform.XFormSerializingVisitor;
import org.javarosa.model.xform.XFormsModule;
import org.javarosa.xform.parse.XFormParser;
import org.javarosa.xform.util.XFormAnswerDataParser;
import org.javarosa.xform.util.XFormUtils;
import org.opendatakit.validate.StubPropertyManager;

/** Fills in a form with JavaRosa, the engine of ODK Collect. One tab-separated command a line, one reply a line. */
public final class Driver {
    private final File folder;
    private FormDef form;
    private TreeElement blank;
    private final List<String> answerTimes = new ArrayList<>();
    private FormEntryController controller;

    private Driver(String path) throws Exception {
        new XFormsModule().registerModule();
        PropertyManager.setPropertyManager(new StubPropertyManager());
        folder = new File(path);
        ReferenceManager.instance().addReferenceFactory(new PrefixedRootFactory(new String[] {"file", "file-csv"}) {
            @Override
            protected Reference factory(String terminal, String uri) {
                return new ResourceReference(uri) {
                    @Override
                    public String getLocalURI() {
                        return new File(folder, new File(uri).getName()).getPath();
                    }
                };
            }
        });
        load();
    }

    /** The form, with the files beside it as they are now. */
    private String load() throws Exception {
        FileInputStream xml = new FileInputStream(new File(folder, "form.xml"));
        form = XFormUtils.getFormFromInputStream(xml, "jr://file/last-saved.xml");
        blank = root().deepCopy(true);
        return open(blank.deepCopy(true), true);
    }

    public static void main(String[] arguments) throws Exception {
        PrintStream replies = new PrintStream(System.out, true, "UTF-8");
        System.setOut(System.err);
        Driver driver = new Driver(arguments[0]);
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = commands.readLine()) != null; ) {
            replies.println(driver.run(line.split("\t", -1)).replace('\n', ' '));
        }
    }

    private String run(String[] words) throws Exception {
        switch (words[0]) {
            case "new":
                return open(blank.deepCopy(true), true);
            case "load":
                return load();
            case "clock":
                form.setValue(new DateTimeData(DateUtils.parseDateTime(words[1])), root().getChildAt(0).getRef(), true);
                return "";
            case "choices":
                return choices(words[1]);
            case "reopen":
                TreeElement draft = blank.deepCopy(true);
                byte[] saved = words.length > 1 ? words[1].getBytes(StandardCharsets.UTF_8) : submission();
                draft.populate(XFormParser.restoreDataModel(saved, null).getRoot(), form);
                return open(draft, false);
            case "language":
                controller.setLanguage(words[1]);
                return "";
            case "prompts":
                return describePrompts();
            case "answer":
                return answer(words[1], words[2]);
            case "fill":
                return fill(words[1], words[2], Arrays.asList(words).subList(3, words.length));
            case "validate":
                return firstFault();
            case "submission":
                return new String(submission(), StandardCharsets.UTF_8);
            case "compute":
                return compute(words[1].split(" "), words[2].split(" "), words[3].split(" "));
            case "cpu":
                return Long.toString(cpuNanoseconds());
            case "times":
                return String.join(" ", answerTimes);
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }

    private static long cpuNanoseconds() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private TreeElement root() {
        return form.getMainInstance().getRoot();
    }

    private String open(TreeElement instance, boolean isNew) {
        answerTimes.clear();
        form.getMainInstance().setRoot(instance);
        controller = new FormEntryController(new FormEntryModel(form));
        form.initialize(isNew, new InstanceInitializationFactory());
        return "";
    }

    private byte[] submission() throws Exception {
        return new XFormSerializingVisitor().serializeInstance(form.getMainInstance());
    }

    /** What a worker meets by swiping from the first screen to the last. */
    private List<FormEntryPrompt> prompts() {
        List<FormEntryPrompt> prompts = new ArrayList<>();
        controller.jumpToIndex(FormIndex.createBeginningOfFormIndex());
        for (int event; (event = controller.stepToNextEvent()) != FormEntryController.EVENT_END_OF_FORM; ) {
            if (event == FormEntryController.EVENT_QUESTION) {
                prompts.add(controller.getModel().getQuestionPrompt());
            }
        }
        return prompts;
    }

    private String describePrompts() {
        List<String> cells = new ArrayList<>();
        for (FormEntryPrompt prompt : prompts()) {
            cells.add(prompt.getIndex().getReference().getName(1));
            cells.add(prompt.getIndex().getReference().getNameLast());
            cells.add(prompt.isReadOnly() ? "note" : prompt.isRequired() ? "required" : "optional");
            cells.add(prompt.getLongText());
            cells.add(prompt.getHelpText() == null ? "" : prompt.getHelpText());
        }
        return String.join("\t", cells);
    }

    /** What FormDef.validate checks, without giving every answer again, which takes as long as a whole visit. */
    private String firstFault() {
        for (FormEntryPrompt prompt : prompts()) {
            IAnswerData value = prompt.getAnswerValue();
            if (value == null ? prompt.isRequired() : !form.evaluateConstraint(prompt.getIndex().getReference(), value)) {
                return prompt.getIndex().getReference().getNameLast();
            }
        }
        return "";
    }

    /** Each value, then its label. */
    private String choices(String name) {
        List<String> cells = new ArrayList<>();
        for (FormEntryPrompt prompt : prompts()) {
            if (prompt.getIndex().getReference().getNameLast().equals(name) && prompt.getSelectChoices() != null) {
                for (SelectChoice choice : prompt.getSelectChoices()) {
                    cells.add(choice.getValue());
                    cells.add(prompt.getSelectChoiceText(choice));
                }
            }
        }
        return String.join("\t", cells);
    }

    /** Empty if the answer was taken; otherwise why not. */
    private String answer(String name, String text) {
        for (FormEntryPrompt prompt : prompts()) {
            if (prompt.getIndex().getReference().getNameLast().equals(name)) {
                return answer(prompt, text);
            }
        }
        return "not asked";
    }

    private String answer(FormEntryPrompt prompt, String text) {
        long start = cpuNanoseconds();
        int outcome = controller.answerQuestion(prompt.getIndex(), typed(prompt, text), true);
        answerTimes.add(Long.toString(cpuNanoseconds() - start));
        if (outcome == FormEntryController.ANSWER_CONSTRAINT_VIOLATED) {
            return prompt.getConstraintText();
        }
        return outcome == FormEntryController.ANSWER_OK ? "" : "required";
    }

    /** Meet each question before `until`. `given` has names and answers in turn. Empty unless one is refused. */
    private String fill(String until, String otherwise, List<String> given) {
        Map<String, String> answers = new HashMap<>();
        for (int index = 0; index < given.size(); index += 2) {
            answers.put(given.get(index), given.get(index + 1));
        }
        controller.jumpToIndex(FormIndex.createBeginningOfFormIndex());
        for (int event; (event = controller.stepToNextEvent()) != FormEntryController.EVENT_END_OF_FORM; ) {
            if (event != FormEntryController.EVENT_QUESTION) {
                continue;
            }
            FormEntryPrompt prompt = controller.getModel().getQuestionPrompt();
            String name = prompt.getIndex().getReference().getNameLast();
            if (name.equals(until)) {
                break;
            }
            boolean isNeeded = prompt.isRequired() && !prompt.isReadOnly() && prompt.getAnswerValue() == null;
            String text = answers.getOrDefault(name, isNeeded ? otherwise : null);
            String refusal = text == null ? "" : answer(prompt, text);
            if (!refusal.isEmpty()) {
                return name + " = " + text + ": " + refusal;
            }
        }
        return "";
    }

    private static IAnswerData typed(FormEntryPrompt prompt, String text) {
        if (text.isEmpty()) {
            return null;
        }
        List<SelectChoice> choices = prompt.getSelectChoices();
        boolean takesSeveral = prompt.getControlType() == Constants.CONTROL_SELECT_MULTI;
        List<String> values = takesSeveral ? Arrays.asList(text.split(" ")) : Arrays.asList(text);
        List<Selection> chosen = new ArrayList<>();
        for (SelectChoice choice : choices == null ? new ArrayList<SelectChoice>() : choices) {
            if (values.contains(choice.getValue())) {
                chosen.add(choice.selection());
            }
        }
        if (chosen.size() == values.size()) {
            return takesSeveral ? new MultipleItemsData(chosen) : new SelectOneData(chosen.get(0));
        }
        IAnswerData answer = XFormAnswerDataParser.getAnswerData(text, prompt.getDataType());
        if (answer == null || (choices != null && !choices.isEmpty())) {
            throw new IllegalArgumentException(text + " cannot be entered at " + prompt.getIndex().getReference());
        }
        return answer;
    }

    private static void collect(TreeElement node, Map<String, TreeElement> nodes) {
        nodes.put(node.getName(), node);
        for (int index = 0; index < node.getNumChildren(); index++) {
            collect(node.getChildAt(index), nodes);
        }
    }

    /** Set some nodes to numbers, run every calculation once, and read other nodes. */
    private String compute(String[] inputs, String[] numbers, String[] outputs) {
        Map<String, TreeElement> nodes = new HashMap<>();
        collect(root(), nodes);
        for (int index = 0; index < inputs.length; index++) {
            nodes.get(inputs[index]).setValue(new DecimalData(Double.parseDouble(numbers[index])));
        }
        form.initialize(false, new InstanceInitializationFactory());
        List<String> cells = new ArrayList<>();
        for (String output : outputs) {
            IAnswerData value = nodes.get(output).getValue();
            cells.add(value == null ? "" : value.getDisplayText());
        }
        return String.join("\t", cells);
    }
}
