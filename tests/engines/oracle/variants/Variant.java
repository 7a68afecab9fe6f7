import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.logging.LogManager;

/**
 * Deploys models to Operaton, CIB seven or Activiti, in memory, and answers as Oracle.java does. Their interfaces differ
 * only in the package. It is for this project's own cases: nothing here keeps an engine from evaluating an expression.
 */
public class Variant {
  private static final Map<String, String> PACKAGES =
      Map.of("operaton", "org.operaton.bpm.engine", "cibseven", "org.cibseven.bpm.engine", "activiti", "org.activiti.engine");

  public static void main(String[] arguments) throws Exception {
    LogManager.getLogManager().reset();
    var type = Class.forName(PACKAGES.get(arguments[0]) + ".ProcessEngineConfiguration");
    var settings = type.getMethod("createStandaloneInMemProcessEngineConfiguration").invoke(null);
    var repository = call(call(settings, "buildProcessEngine"), "getRepositoryService");
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        deploy(repository, Path.of(line.split("\t", 2)[1]));
        System.out.println("valid\t");
      } catch (InvocationTargetException refusal) {
        System.out.println("invalid\t" + refusal.getCause().toString().replaceAll("\\s+", " "));
      }
    }
    System.exit(0);
  }

  private static void deploy(Object repository, Path file) throws Exception {
    var builder = call(repository, "createDeployment");
    var bytes = new ByteArrayInputStream(Files.readAllBytes(file));
    builder.getClass().getMethod("addInputStream", String.class, InputStream.class).invoke(builder, "model.bpmn", bytes);
    var id = call(call(builder, "deploy"), "getId");
    repository.getClass().getMethod("deleteDeployment", String.class, boolean.class).invoke(repository, id, true);
  }

  private static Object call(Object target, String method) throws Exception {
    return target.getClass().getMethod(method).invoke(target);
  }
}
