import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.camunda.bpm.engine.ProcessEngine;
import org.camunda.bpm.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration;
import org.camunda.bpm.engine.impl.util.ClockUtil;

/**
 * Carries out the actions of test cases on Camunda 7 in memory, and tells how the instance stands after each.
 *
 * <p>A request is `deploy` and the text of a model as JSON, or `play` or `time` and a list of instructions. It runs the
 * models' expressions, so it is only for the project's own models.
 */
public class Player {
  static final ObjectMapper JSON = new ObjectMapper();
  static final long START_OF_TIME = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
  static final ProcessEngine ENGINE = new StandaloneInMemProcessEngineConfiguration()
      .setEnforceHistoryTimeToLive(false).setMetricsEnabled(false).setJobExecutorActivate(false).buildProcessEngine();

  static String deployment;
  static String instance;

  public static void main(String[] arguments) throws Exception {
    var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = lines.readLine()) != null; ) {
      var request = line.split("\t", 2);
      try {
        System.out.println("valid\t" + JSON.writeValueAsString(answer(request[0], JSON.readTree(request[1]))));
      } catch (RuntimeException refusal) {
        System.out.println("invalid\t" + String.valueOf(refusal).replaceAll("\\s+", " "));
      }
    }
  }

  static Object answer(String kind, JsonNode body) {
    ClockUtil.setCurrentTime(new Date(START_OF_TIME));
    if (kind.equals("deploy")) return deploy(body.asText());
    var accounts = new ArrayList<Object>();
    long began = System.nanoTime();
    instance = null;
    try {
      for (var instruction : body) {
        perform(instruction);
        runDueJobs();
        if (kind.equals("play")) accounts.add(account());
      }
      // A timed case looks once, at its end, as a drafted one does.
      if (kind.equals("time")) account();
    } catch (RuntimeException failure) {
      accounts.add(Map.of("failure", String.valueOf(failure.getMessage())));
    }
    long nanos = System.nanoTime() - began;
    var runtime = ENGINE.getRuntimeService();
    for (var left : runtime.createProcessInstanceQuery().rootProcessInstances().list()) {
      runtime.deleteProcessInstance(left.getId(), null, true, true, true);
    }
    var history = ENGINE.getHistoryService();
    history.createHistoricProcessInstanceQuery().list().forEach(old -> history.deleteHistoricProcessInstanceIfExists(old.getId()));
    return kind.equals("time") ? nanos : accounts;
  }

  static String deploy(String text) {
    var repository = ENGINE.getRepositoryService();
    if (deployment != null) repository.deleteDeployment(deployment, true, true, true);
    deployment = null;
    return deployment = repository.createDeployment().addString("model.bpmn", text).deploy().getId();
  }

  @SuppressWarnings("unchecked")
  static void perform(JsonNode it) {
    var runtime = ENGINE.getRuntimeService();
    var jobs = ENGINE.getExternalTaskService();
    Map<String, Object> variables = it.has("variables") ? JSON.convertValue(it.get("variables"), Map.class) : Map.of();
    var element = it.findPath("elementId").asText();
    switch (it.get("type").asText()) {
      case "CREATE_PROCESS_INSTANCE" -> {
        var start = runtime.createProcessInstanceByKey(it.findPath("processDefinitionId").asText()).setVariables(variables);
        it.path("startInstructions").forEach(at -> start.startBeforeActivity(at.get("elementId").asText()));
        start.execute();
      }
      case "COMPLETE_JOB", "THROW_BPMN_ERROR_FROM_JOB" -> {
        var job = oldest(jobs.createExternalTaskQuery().activityId(element).list().stream().map(found -> found.getId()));
        jobs.lock(job, "test", 1000);
        if (it.has("errorCode")) jobs.handleBpmnError(job, "test", it.get("errorCode").asText(), null, variables);
        else jobs.complete(job, "test", variables);
      }
      case "COMPLETE_USER_TASK" -> {
        var tasks = ENGINE.getTaskService().createTaskQuery().taskDefinitionKey(element).list();
        ENGINE.getTaskService().complete(oldest(tasks.stream().map(task -> task.getId())), variables);
      }
      case "CORRELATE_MESSAGE" -> {
        var name = it.get("name").asText();
        var waiting = runtime.createEventSubscriptionQuery().eventType("message").eventName(name).list();
        var first = waiting.stream().filter(one -> one.getExecutionId() != null).min(Comparator.comparing(one -> Long.valueOf(one.getId())));
        if (first.isPresent()) runtime.messageEventReceived(name, first.get().getExecutionId(), variables);
        else runtime.startProcessInstanceByMessage(name, variables);
      }
      case "BROADCAST_SIGNAL" -> runtime.signalEventReceived(it.get("signalName").asText(), variables);
      case "UPDATE_VARIABLES" -> runtime.setVariables(instance, variables);
      case "INCREASE_TIME" -> {
        var duration = Duration.parse(it.get("duration").asText());
        ClockUtil.setCurrentTime(Date.from(ClockUtil.getCurrentTime().toInstant().plus(duration)));
      }
      case "SET_TIME" -> ClockUtil.setCurrentTime(Date.from(Instant.parse(it.get("time").asText())));
      default -> throw new AssertionError("Unknown instruction " + it);
    }
    if (instance == null) instance = firstInstance();
  }

  static String oldest(Stream<String> ids) {
    return ids.min(Comparator.comparing(Long::valueOf)).orElseThrow(() -> new IllegalStateException("Nothing waits for this"));
  }

  static String firstInstance() {
    var all = ENGINE.getHistoryService().createHistoricProcessInstanceQuery().list();
    return all.isEmpty() ? null : oldest(all.stream().map(found -> found.getId()));
  }

  /** Asynchronous steps come first, and then timers by their time. */
  static void runDueJobs() {
    var management = ENGINE.getManagementService();
    for (int rounds = 0; rounds < 1000; rounds++) {
      var due = management.createJobQuery().list().stream()
          .filter(job -> job.getDuedate() == null || !job.getDuedate().after(ClockUtil.getCurrentTime()))
          .min(Comparator.comparing((org.camunda.bpm.engine.runtime.Job job) -> job.getDuedate() == null ? 0 : job.getDuedate().getTime())
              .thenComparing(job -> Long.valueOf(job.getId())));
      if (due.isEmpty()) break;
      management.executeJob(due.get().getId());
    }
    if (instance == null) instance = firstInstance();
  }

  /** Of the first instance: the tasks that are active, how often each has completed, and its variables. */
  static Map<String, Object> account() {
    var history = ENGINE.getHistoryService();
    var active = new TreeSet<String>();
    var completed = new TreeMap<String, Integer>();
    for (var visit : history.createHistoricActivityInstanceQuery().processInstanceId(instance).list()) {
      if (!visit.getActivityType().toLowerCase().endsWith("task")) continue;
      if (visit.getEndTime() == null) active.add(visit.getActivityId());
      else if (!visit.isCanceled()) completed.merge(visit.getActivityId(), 1, Integer::sum);
    }
    var variables = new TreeMap<String, Object>();
    for (var variable : history.createHistoricVariableInstanceQuery().activityInstanceIdIn(instance).list()) {
      if (variable.getExecutionId().equals(instance)) variables.put(variable.getName(), variable.getValue());
    }
    boolean isRunning = ENGINE.getRuntimeService().createProcessInstanceQuery().processInstanceId(instance).count() > 0;
    return Map.of("running", isRunning, "active", List.copyOf(active), "completed", completed, "variables", variables);
  }
}
