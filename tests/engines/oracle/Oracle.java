import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.traversal.ModelWalker;
import io.camunda.zeebe.model.bpmn.util.time.Interval;
import io.camunda.zeebe.model.bpmn.util.time.RepeatingInterval;
import io.camunda.zeebe.model.bpmn.util.time.TimeDateTimer;
import io.camunda.zeebe.model.bpmn.validation.ValidationVisitor;
import io.camunda.zeebe.model.bpmn.validation.zeebe.ZeebeDesignTimeValidators;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.camunda.bpm.engine.RepositoryService;
import org.camunda.bpm.engine.impl.calendar.CronTimer;
import org.camunda.bpm.engine.impl.calendar.CycleBusinessCalendar;
import org.camunda.bpm.engine.impl.calendar.DueDateBusinessCalendar;
import org.camunda.bpm.engine.impl.calendar.DurationBusinessCalendar;
import org.camunda.bpm.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration;
import org.camunda.bpm.engine.impl.el.JuelExpressionManager;
import org.camunda.bpm.model.xml.validation.ValidationResultType;
import org.camunda.connect.plugin.impl.ConnectProcessEnginePlugin;
import org.camunda.feel.impl.parser.FeelParser;
import org.camunda.spin.plugin.impl.SpinProcessEnginePlugin;

/**
 * Asks the engines' own code for verdicts. Each line of input is a kind, a tab, and a path or an expression. Each line
 * of output is "valid", or "invalid", a tab and the reason.
 */
public class Oracle {
  private static final JuelExpressionManager JUEL = new JuelExpressionManager();
  private static StandaloneInMemProcessEngineConfiguration camunda7;

  public static void main(String[] arguments) throws Exception {
    JUEL.addFunction("now", System.class.getMethod("currentTimeMillis"));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      var question = line.split("\t", 2);
      try {
        ask(question[0], question[1]);
        System.out.println("valid");
      } catch (Exception refusal) {
        System.out.println("invalid\t" + String.valueOf(refusal.getMessage()).replaceAll("\\s+", " "));
      }
    }
  }

  /** Throws if the engine refuses. */
  private static void ask(String kind, String text) throws Exception {
    switch (kind) {
      case "c7" -> deploy(Path.of(text), true);
      case "c7-without-ttl" -> deploy(Path.of(text), false);
      case "c8" -> validate(Path.of(text));
      case "feel" -> FeelParser.parseExpression(text).get();
      case "juel" -> JUEL.createExpression(text);
      case "c7-date" -> new DueDateBusinessCalendar().resolveDuedate(text);
      case "c7-duration" -> new DurationBusinessCalendar().resolveDuedate(text);
      case "c7-cycle" -> new CycleBusinessCalendar().resolveDuedate(text);
      case "c8-date" -> TimeDateTimer.parse(text);
      case "c8-duration" -> Interval.parse(text);
      case "c8-cycle" -> {
        if (text.startsWith("R")) RepeatingInterval.parse(text);
        else CronTimer.parse(text);
      }
      default -> throw new AssertionError("Unknown kind " + kind);
    }
  }

  /** Deploys to Camunda 7, in memory. No job executor runs, so no process ever starts. */
  private static void deploy(Path file, boolean enforceTtl) throws Exception {
    if (camunda7 == null) {
      camunda7 = new StandaloneInMemProcessEngineConfiguration();
      // The distributions ship with these two plugins.
      camunda7.setProcessEnginePlugins(List.of(new ConnectProcessEnginePlugin(), new SpinProcessEnginePlugin()));
      camunda7.setMetricsEnabled(false).setJobExecutorActivate(false).buildProcessEngine();
    }
    camunda7.setEnforceHistoryTimeToLive(enforceTtl);
    RepositoryService repository = camunda7.getRepositoryService();
    try (var bytes = Files.newInputStream(file)) {
      repository.deleteDeployment(repository.createDeployment().addInputStream("model.bpmn", bytes).deploy().getId(), true);
    }
  }

  /** Runs the schema and the design-time validators of Camunda 8. Its broker checks more, expressions above all. */
  private static void validate(Path file) {
    var visitor = new ValidationVisitor(ZeebeDesignTimeValidators.VALIDATORS);
    new ModelWalker(Bpmn.readModelFromFile(file.toFile())).walk(visitor);
    var reasons = visitor.getValidationResult().getResults().values().stream()
        .flatMap(results -> results.stream())
        .filter(result -> result.getType() == ValidationResultType.ERROR)
        .map(result -> result.getMessage())
        .sorted()
        .toList();
    if (!reasons.isEmpty()) throw new IllegalArgumentException(String.join("; ", reasons));
  }
}
