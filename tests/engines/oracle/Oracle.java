import io.camunda.zeebe.model.bpmn.Bpmn;
import io.camunda.zeebe.model.bpmn.traversal.ModelWalker;
import io.camunda.zeebe.model.bpmn.util.time.Interval;
import io.camunda.zeebe.model.bpmn.util.time.RepeatingInterval;
import io.camunda.zeebe.model.bpmn.util.time.TimeDateTimer;
import io.camunda.zeebe.model.bpmn.validation.ValidationVisitor;
import io.camunda.zeebe.model.bpmn.validation.zeebe.ZeebeDesignTimeValidators;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.logging.LogManager;
import org.camunda.bpm.engine.ProcessEngine;
import org.camunda.bpm.engine.ProcessEngineException;
import org.camunda.bpm.engine.impl.calendar.CronTimer;
import org.camunda.bpm.engine.impl.calendar.CycleBusinessCalendar;
import org.camunda.bpm.engine.impl.calendar.DueDateBusinessCalendar;
import org.camunda.bpm.engine.impl.calendar.DurationBusinessCalendar;
import org.camunda.bpm.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration;
import org.camunda.bpm.engine.impl.el.JuelExpressionManager;
import org.camunda.bpm.engine.impl.history.event.HistoricActivityInstanceEventEntity;
import org.camunda.bpm.engine.impl.history.event.HistoryEvent;
import org.camunda.bpm.engine.impl.history.handler.HistoryEventHandler;
import org.camunda.bpm.engine.impl.util.ClockUtil;
import org.camunda.bpm.impl.juel.jakarta.el.CompositeELResolver;
import org.camunda.bpm.impl.juel.jakarta.el.ELContext;
import org.camunda.bpm.impl.juel.jakarta.el.ELResolver;
import org.camunda.bpm.model.xml.validation.ValidationResultType;
import org.camunda.connect.plugin.impl.ConnectProcessEnginePlugin;
import org.camunda.feel.impl.parser.FeelParser;
import org.camunda.spin.plugin.impl.SpinProcessEnginePlugin;
import org.xml.sax.SAXException;

/**
 * Asks the engines' own code. Each line of input is a kind, a tab, and a path or an expression. Each line of output is
 * "valid", "invalid" or "withheld", a tab, and the reason or what a run did.
 */
public class Oracle {
  private static final JuelExpressionManager JUEL = new JuelExpressionManager();

  public static void main(String[] arguments) throws Exception {
    stayOffline();
    LogManager.getLogManager().reset();
    JUEL.addFunction("now", System.class.getMethod("currentTimeMillis"));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      var question = line.split("\t", 2);
      System.out.println(answer(question[0], question[1]));
    }
  }

  private static String answer(String kind, String text) {
    Sealed.wasAsked = false;
    try {
      if (kind.equals("c7-run")) return "valid\t" + Camunda7.deploy(Path.of(text), true, Run::play);
      ask(kind, text);
      return "valid\t";
    } catch (Exception | NoClassDefFoundError refusal) {
      return (Sealed.wasAsked ? "withheld\t" : "invalid\t") + reason(refusal);
    }
  }

  private static String reason(Throwable refusal) {
    var detail = refusal.getCause() instanceof SAXException cause ? ": " + cause.getMessage() : "";
    return (refusal.getMessage() + detail).replaceAll("\\s+", " ");
  }

  /** Throws if the engine refuses. */
  private static void ask(String kind, String text) throws Exception {
    switch (kind) {
      case "c7" -> Camunda7.deploy(Path.of(text), true, deployment -> "");
      case "c7-without-ttl" -> Camunda7.deploy(Path.of(text), false, deployment -> "");
      case "c8" -> validate(Path.of(text));
      case "flowable" -> Flowable.deploy(Path.of(text));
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

  /** A validating XML parser would fetch each `xsi:schemaLocation` that a model names. */
  private static void stayOffline() {
    var offline = new URLStreamHandler() {
      @Override
      protected URLConnection openConnection(URL url) throws IOException {
        throw new IOException("The oracle does not open " + url);
      }
    };
    URL.setURLStreamHandlerFactory(protocol -> List.of("file", "jar", "jrt").contains(protocol) ? null : offline);
  }

  /** The engine, in memory. It has no job executor, so nothing starts by itself. */
  private static class Camunda7 {
    static final StandaloneInMemProcessEngineConfiguration SETTINGS = new StandaloneInMemProcessEngineConfiguration();
    static final ProcessEngine ENGINE;

    static {
      // The distributions ship with these two plugins.
      SETTINGS.setProcessEnginePlugins(List.of(new ConnectProcessEnginePlugin(), new SpinProcessEnginePlugin()));
      SETTINGS.setExpressionManager(new Sealed()).setCustomHistoryEventHandlers(List.of(new Run()));
      ENGINE = SETTINGS.setMetricsEnabled(false).setJobExecutorActivate(false).buildProcessEngine();
    }

    /** Deploys the file for as long as `use` takes. */
    static String deploy(Path file, boolean enforceTtl, Function<String, String> use) throws IOException {
      SETTINGS.setEnforceHistoryTimeToLive(enforceTtl);
      var repository = ENGINE.getRepositoryService();
      try (var bytes = Files.newInputStream(file)) {
        var deployment = repository.createDeployment().addInputStream("model.bpmn", bytes).deploy().getId();
        try {
          return use.apply(deployment);
        } finally {
          repository.deleteDeployment(deployment, true, true, true);
        }
      }
    }
  }

  /** Flowable, in memory. As in {@link Sealed}, an expression that it evaluates can resolve no name and call no method. */
  private static class Flowable {
    static final org.flowable.engine.RepositoryService REPOSITORY;

    static {
      var settings = new org.flowable.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration();
      settings.addPreDefaultELResolver(new org.flowable.common.engine.impl.javax.el.CompositeELResolver() {
        @Override
        public Object getValue(org.flowable.common.engine.impl.javax.el.ELContext context, Object base, Object property) {
          return refuse();
        }

        @Override
        public Object invoke(
            org.flowable.common.engine.impl.javax.el.ELContext context, Object base, Object method, Class<?>[] types, Object[] values) {
          return refuse();
        }
      });
      settings.setDisableIdmEngine(true).setCreateDiagramOnDeploy(false).setAsyncExecutorActivate(false);
      REPOSITORY = settings.buildProcessEngine().getRepositoryService();
    }

    static void deploy(Path file) throws IOException {
      var deployment = REPOSITORY.createDeployment().addBytes("model.bpmn", Files.readAllBytes(file)).deploy();
      REPOSITORY.deleteDeployment(deployment.getId(), true);
    }

    private static Object refuse() {
      Sealed.wasAsked = true;
      throw new IllegalStateException("The oracle evaluates nothing at deployment");
    }
  }

  /**
   * Deployment evaluates some expressions, such as a start timer's, and JUEL can call any Java method. A model may be a
   * stranger's, so outside a run no name is resolved and no method is called.
   */
  private static class Sealed extends JuelExpressionManager {
    static boolean isOpen;
    static boolean wasAsked;

    @Override
    protected ELResolver createElResolver() {
      var resolver = new CompositeELResolver() {
        @Override
        public Object getValue(ELContext context, Object base, Object property) {
          requireOpen();
          return super.getValue(context, base, property);
        }

        @Override
        public Object invoke(ELContext context, Object base, Object method, Class<?>[] types, Object[] arguments) {
          requireOpen();
          return super.invoke(context, base, method, types, arguments);
        }
      };
      resolver.add(super.createElResolver());
      return resolver;
    }

    private static void requireOpen() {
      if (isOpen) return;
      wasAsked = true;
      throw new IllegalStateException("Deployment would evaluate an expression");
    }
  }

  /** Plays one instance: timers fire and user tasks are completed, but no message comes from outside. */
  private static class Run implements HistoryEventHandler {
    static final Map<String, Object> VARIABLES = Map.of("total", 500, "failed", false, "yes", true);
    static final int MOST_STEPS = 16;
    static final List<String> ENTERED = new ArrayList<>();

    /** The nodes that it enters, and how it ends. */
    static String play(String deployment) {
      ENTERED.clear();
      Sealed.isOpen = true;
      String ending;
      try {
        ending = ending(deployment);
      } catch (RuntimeException failure) {
        ending = ENTERED.size() == MOST_STEPS ? "goes on" : "fails with " + reason(failure);
      } finally {
        Sealed.isOpen = false;
        ClockUtil.reset();
      }
      return String.join(" ", ENTERED) + ": " + ending;
    }

    private static String ending(String deployment) {
      var processes = Camunda7.ENGINE.getRepositoryService().createProcessDefinitionQuery().deploymentId(deployment);
      var runtime = Camunda7.ENGINE.getRuntimeService();
      var instance = runtime.startProcessInstanceById(processes.singleResult().getId(), VARIABLES).getId();
      while (fireJob() || completeTask()) {}
      var tree = runtime.getActivityInstance(instance);
      if (tree == null) return "ends";
      var waiting = ENTERED.stream().distinct().filter(node -> tree.getActivityInstances(node).length > 0);
      return "waits at " + String.join(" ", waiting.toList());
    }

    private static boolean fireJob() {
      var management = Camunda7.ENGINE.getManagementService();
      var job = management.createJobQuery().orderByJobDuedate().asc().list().stream().findFirst();
      job.map(found -> found.getDuedate()).ifPresent(due -> ClockUtil.setCurrentTime(new Date(due.getTime() + 1000)));
      job.ifPresent(found -> management.executeJob(found.getId()));
      return job.isPresent();
    }

    private static boolean completeTask() {
      var tasks = Camunda7.ENGINE.getTaskService();
      var task = tasks.createTaskQuery().list().stream().findFirst();
      task.ifPresent(found -> tasks.complete(found.getId()));
      return task.isPresent();
    }

    /** Unlike the stored history, this outlasts a rollback, and can end a loop that never waits. */
    @Override
    public void handleEvent(HistoryEvent event) {
      if (!(event instanceof HistoricActivityInstanceEventEntity node) || !"start".equals(event.getEventType())) return;
      if (!node.getActivityType().equals("multiInstanceBody")) ENTERED.add(node.getActivityId());
      if (ENTERED.size() == MOST_STEPS) throw new ProcessEngineException("The run is too long");
    }

    @Override
    public void handleEvents(List<HistoryEvent> events) {
      events.forEach(this::handleEvent);
    }
  }
}
