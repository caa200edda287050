import grader.runtime.UnitTests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs test classes with JUnit 5. It is compiled with them, against the same JUnit. */
public final class GraderJUnit5 implements TestExecutionListener, BiConsumer<List<Class<?>>, UnitTests> {
    private UnitTests results;
    private TestPlan plan;
    private final List<TestIdentifier> waiting = new ArrayList<>();

    /** The grader makes one by reflection. */
    public GraderJUnit5() {}

    @Override
    public void accept(List<Class<?>> classes, UnitTests results) {
        this.results = results;
        PostDiscoveryFilter unsettled = test -> FilterResult.includedIf(!results.isSettled(name(test.getSource())));
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(unsettled);
        classes.forEach(type -> request.selectors(DiscoverySelectors.selectClass(type)));
        Launcher launcher = LauncherFactory.create();
        launcher.execute(request.filters(EngineFilter.excludeEngines("junit-platform-suite")).build(), this);
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        this.plan = plan;
        plan.getRoots().forEach(root -> waiting.addAll(methods(root)));
        results.begin();
        results.found(waiting.stream().map(method -> name(method.getSource())));
    }

    /** Empty unless it is a method. */
    private static String name(Optional<TestSource> source) {
        return source.filter(MethodSource.class::isInstance).map(MethodSource.class::cast)
            .map(method -> UnitTests.name(method.getClassName(), method.getMethodName())).orElse("");
    }

    /** The test methods at or below this node. */
    private List<TestIdentifier> methods(TestIdentifier node) {
        if (!name(node.getSource()).isEmpty()) {
            return List.of(node);
        }
        List<TestIdentifier> found = new ArrayList<>();
        plan.getChildren(node).forEach(child -> found.addAll(methods(child)));
        return found;
    }

    /** The test method that made this node as it ran, if one did. */
    private Optional<TestIdentifier> maker(TestIdentifier node) {
        return plan.getParent(node).flatMap(parent -> waiting.contains(parent) ? Optional.of(parent) : maker(parent));
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        if (!maker(node).isPresent()) {
            methods(node).forEach(method -> results.skipped(name(method.getSource()), reason));
            finish(node);
        }
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Optional<TestIdentifier> maker = maker(node);
        for (TestIdentifier method : maker.map(List::of).orElseGet(() -> methods(node))) {
            String name = name(method.getSource());
            Throwable error = result.getThrowable().orElse(null);
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                results.failed(name, maker.isPresent() ? name + " " + node.getDisplayName() : name, error);
            } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                if (!maker.isPresent() || results.isStudents(error)) {
                    results.aborted(name, error);
                }
            }
        }
        if (!maker.isPresent()) {
            finish(node);
        }
    }

    private void finish(TestIdentifier node) {
        methods(node).stream().filter(waiting::remove).forEach(method -> results.done(name(method.getSource())));
    }
}
