import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Reads one person a line, as name=value words, and prints each result as JSON. */
public class Driver {
    public static void main(String[] arguments) throws Exception {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        StringBuilder out = new StringBuilder();
        for (String line; (line = lines.readLine()) != null;) {
            Glyscreen.Answers answers = new Glyscreen.Answers();
            for (String word : line.split(" ")) {
                if (!word.isEmpty()) set(answers, word.split("=")[0], word.split("=")[1]);
            }
            Glyscreen.Result result = Glyscreen.screen(answers);
            out.append("{\"action\":" + code(result.action) + ",\"band\":" + code(result.band)
                + ",\"test_due\":" + result.testDue + ",\"risk\":" + result.risk
                + ",\"missed_risk\":" + result.missedRisk + ",\"future_risk\":" + result.futureRisk
                + ",\"random_risk\":" + result.randomRisk
                + ",\"reasons\":" + codes(result.reasons) + ",\"problems\":" + codes(result.problems)
                + ",\"first_steps\":" + codes(result.firstSteps) + ",\"advice\":" + codes(result.advice) + "}\n");
        }
        System.out.print(out);
    }

    static void set(Glyscreen.Answers answers, String name, String value) throws Exception {
        for (Field field : Glyscreen.Answers.class.getFields()) {
            if (field.getName().equalsIgnoreCase(name.replace("_", ""))) {
                field.set(answers, parse(value));
                return;
            }
        }
        throw new NoSuchFieldException(name);
    }

    static Object parse(String value) {
        switch (value) {
            case "true": case "false": return Boolean.valueOf(value);
            case "female": case "male": return Glyscreen.Sex.valueOf(value.toUpperCase(Locale.ROOT));
            case "HI": return Glyscreen.HI;
            case "LO": return Glyscreen.LO;
            default: return Double.valueOf(value);
        }
    }

    static String code(Glyscreen.Coded value) {
        return value == null ? "null" : '"' + value.code() + '"';
    }

    static String codes(List<? extends Glyscreen.Coded> values) {
        return values.stream().map(Driver::code).collect(Collectors.joining(",", "[", "]"));
    }
}
