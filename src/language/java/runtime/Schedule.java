package grader.runtime;

import java.util.Date;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A task that is run later, or again and again, by the grader's clock. */
public final class Schedule<V> extends FutureTask<V> implements ScheduledFuture<V> {
    private final Thread thread;
    private volatile long due;

    /** Lengths are in nanoseconds, and a period of 0 runs the task once. */
    private Schedule(Callable<V> task, long delay, long period) {
        super(task);
        due = Steering.peekClock() + delay;
        thread = new Thread(() -> {
            try {
                Sleeps.sleep(Math.max(0, delay));
                while (period > 0 && runAndReset()) {
                    due += period;
                    Sleeps.sleep(period);
                }
                run();
            } catch (InterruptedException cancelled) {
                super.cancel(false);
            }
        });
    }

    private Schedule<V> start(boolean isDaemon) {
        thread.setDaemon(isDaemon);
        thread.start();
        return this;
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
        boolean cancelled = super.cancel(mayInterrupt);
        // A task may cancel itself and go on to its end.
        if (thread != Thread.currentThread()) {
            thread.interrupt();
        }
        return cancelled;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(due - Steering.peekClock(), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }

    /** Stands in for the library's class of this name, as does the next. */
    public abstract static class TimerTask implements Runnable {
        private volatile Schedule<?> schedule;

        protected TimerTask() {}

        public boolean cancel() {
            return schedule != null && schedule.cancel(false);
        }

        public long scheduledExecutionTime() {
            return schedule == null ? 0 : TimeUnit.NANOSECONDS.toMillis(schedule.due);
        }
    }

    public static class Timer {
        private final List<TimerTask> tasks = new CopyOnWriteArrayList<>();
        private final boolean isDaemon;

        public Timer() {
            this(false);
        }

        public Timer(String name) {
            this(false);
        }

        public Timer(String name, boolean isDaemon) {
            this(isDaemon);
        }

        public Timer(boolean isDaemon) {
            this.isDaemon = isDaemon;
        }

        public void schedule(TimerTask task, long delay) {
            schedule(task, delay, 0);
        }

        public void schedule(TimerTask task, Date time) {
            schedule(task, time, 0);
        }

        public void schedule(TimerTask task, Date time, long period) {
            schedule(task, time.getTime() - Substitutes.currentTimeMillis(), period);
        }

        public void schedule(TimerTask task, long delay, long period) {
            TimeUnit unit = TimeUnit.MILLISECONDS;
            task.schedule = new Schedule<>(Executors.callable(task), unit.toNanos(delay), unit.toNanos(period));
            tasks.add(task);
            task.schedule.start(isDaemon);
        }

        public void scheduleAtFixedRate(TimerTask task, Date time, long period) {
            schedule(task, time, period);
        }

        public void scheduleAtFixedRate(TimerTask task, long delay, long period) {
            schedule(task, delay, period);
        }

        public void cancel() {
            tasks.forEach(TimerTask::cancel);
        }

        public int purge() {
            return 0;
        }
    }

    /** Repeating tasks follow the grader's clock. Single tasks stay with the pool, so that it can wait for them. */
    static final class Pool extends ScheduledThreadPoolExecutor {
        private final List<Schedule<?>> repeating = new CopyOnWriteArrayList<>();

        Pool(int threads) {
            super(threads);
        }

        @Override
        public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long delay, long period, TimeUnit unit) {
            Schedule<?> schedule = new Schedule<>(Executors.callable(task), unit.toNanos(delay), unit.toNanos(period));
            repeating.add(schedule);
            return schedule.start(false);
        }

        @Override
        public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long delay, long period, TimeUnit unit) {
            return scheduleAtFixedRate(task, delay, period, unit);
        }

        @Override
        public void shutdown() {
            repeating.forEach(schedule -> schedule.cancel(false));
            super.shutdown();
        }

        @Override
        public List<Runnable> shutdownNow() {
            shutdown();
            return super.shutdownNow();
        }
    }
}
