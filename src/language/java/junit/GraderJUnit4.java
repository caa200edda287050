import grader.runtime.UnitTests;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs test classes with JUnit 4. It is compiled with them, against the same JUnit. */
public final class GraderJUnit4 extends RunListener implements BiConsumer<List<Class<?>>, UnitTests> {
    private UnitTests results;
    private final List<Description> waiting = new ArrayList<>();

    /** The grader makes one by reflection. */
    public GraderJUnit4() {}

    @Override
    public void accept(List<Class<?>> classes, UnitTests results) {
        this.results = results;
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        // Without Hamcrest this fails, and that is no student's fault.
        org.hamcrest.CoreMatchers.anything();
        results.begin();
        List<Runner> runners = new ArrayList<>();
        for (Class<?> type : classes) {
            Class<?> outer = type.getEnclosingClass();
            if (holdsTests(type) && (outer == null || !outer.isAnnotationPresent(RunWith.class))) {
                Runner runner = Request.aClass(type).getRunner();
                try {
                    new Unsettled().apply(runner);
                    runners.add(runner);
                    waiting.addAll(leaves(runner.getDescription()));
                } catch (NoTestsRemainException settled) {
                    continue;
                }
            }
        }
        results.found(waiting.stream().map(GraderJUnit4::name));
        runners.forEach(core::run);
    }

    private static boolean holdsTests(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers()) && (type.isAnnotationPresent(RunWith.class)
            || junit.framework.TestCase.class.isAssignableFrom(type)
            || Arrays.stream(type.getMethods()).anyMatch(method -> method.isAnnotationPresent(Test.class)));
    }

    private static List<Description> leaves(Description description) {
        List<Description> found = new ArrayList<>(description.isTest() ? List.of(description) : List.of());
        description.getChildren().forEach(child -> found.addAll(leaves(child)));
        return found;
    }

    private static String name(Description test) {
        return label(test).replaceFirst("(?s)\\[.*", "");
    }

    private static String label(Description test) {
        return UnitTests.name(test.getClassName(), test.getMethodName());
    }

    @Override
    public void testFailure(Failure failure) {
        // JUnit reports a class that it cannot set up under this name, in place of its tests.
        boolean isWhole = "initializationError".equals(failure.getDescription().getMethodName());
        for (Description test : leaves(failure.getDescription())) {
            results.failed(isWhole ? "" : name(test), label(test), failure.getException());
        }
        giveUp(failure.getDescription());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        leaves(failure.getDescription()).forEach(test -> results.aborted(name(test), failure.getException()));
        giveUp(failure.getDescription());
    }

    @Override
    public void testIgnored(Description description) {
        leaves(description).forEach(test -> results.skipped(name(test), ""));
        leaves(description).forEach(this::testFinished);
    }

    @Override
    public void testFinished(Description test) {
        if (waiting.remove(test)) {
            results.done(name(test));
        }
    }

    private void giveUp(Description description) {
        if (!description.isTest()) {
            leaves(description).forEach(this::testFinished);
        }
    }

    private final class Unsettled extends Filter {
        @Override
        public boolean shouldRun(Description description) {
            return leaves(description).stream().anyMatch(test -> !results.isSettled(name(test)));
        }

        @Override
        public String describe() {
            return "tests without a result";
        }
    }
}
