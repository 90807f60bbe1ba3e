import java.io.BufferedReader;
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
import org.javarosa.core.model.ValidateOutcome;
import org.javarosa.core.model.data.DecimalData;
import org.javarosa.core.model.data.IAnswerData;
import org.javarosa.core.model.data.MultipleItemsData;
import org.javarosa.core.model.data.SelectOneData;
import org.javarosa.core.model.data.helper.Selection;
import org.javarosa.core.model.instance.InstanceInitializationFactory;
import org.javarosa.core.model.instance.TreeElement;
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
    private final FormDef form;
    private final TreeElement blank;
    private final List<String> answerTimes = new ArrayList<>();
    private FormEntryController controller;

    private Driver(String path) throws Exception {
        new XFormsModule().registerModule();
        PropertyManager.setPropertyManager(new StubPropertyManager());
        form = XFormUtils.getFormFromInputStream(new FileInputStream(path));
        blank = root().deepCopy(true);
        open(blank.deepCopy(true), true);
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
            case "reopen":
                TreeElement draft = blank.deepCopy(true);
                draft.populate(XFormParser.restoreDataModel(submission(), null).getRoot(), form);
                return open(draft, false);
            case "language":
                controller.setLanguage(words[1]);
                return "";
            case "prompts":
                return describePrompts();
            case "answer":
                return answer(words[1], words[2]);
            case "validate":
                ValidateOutcome outcome = form.validate();
                return outcome == null ? "" : outcome.failedPrompt.getReference().getNameLast();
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

    /** Empty if the answer was taken; otherwise why not. */
    private String answer(String name, String text) {
        for (FormEntryPrompt prompt : prompts()) {
            if (prompt.getIndex().getReference().getNameLast().equals(name)) {
                long start = cpuNanoseconds();
                int outcome = controller.answerQuestion(prompt.getIndex(), typed(prompt, text), true);
                answerTimes.add(Long.toString(cpuNanoseconds() - start));
                if (outcome == FormEntryController.ANSWER_CONSTRAINT_VIOLATED) {
                    return prompt.getConstraintText();
                }
                return outcome == FormEntryController.ANSWER_OK ? "" : "required";
            }
        }
        return "not asked";
    }

    private static IAnswerData typed(FormEntryPrompt prompt, String text) {
        if (text.isEmpty()) {
            return null;
        }
        List<SelectChoice> choices = prompt.getSelectChoices();
        List<String> values = Arrays.asList(text.split(" "));
        List<Selection> chosen = new ArrayList<>();
        for (SelectChoice choice : choices == null ? new ArrayList<SelectChoice>() : choices) {
            if (values.contains(choice.getValue())) {
                chosen.add(choice.selection());
            }
        }
        if (chosen.size() == values.size()) {
            boolean takesSeveral = prompt.getControlType() == Constants.CONTROL_SELECT_MULTI;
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
