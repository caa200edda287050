package grader.runtime;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** What a steered program calls in place of the library's randomness, clocks and sleeps. */
public final class Substitutes {
    private Substitutes() {}

    /** Names methods with the same parameters. The receiver of an instance method comes first. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Replaces {
        String[] value();
    }

    @Replaces({"java.lang.Math.random", "java.lang.StrictMath.random"})
    public static double random() {
        return SteeredRandom.ThreadLocalRandom.current().nextDouble();
    }

    @Replaces("java.util.Collections.shuffle")
    public static void shuffle(List<?> list) {
        Collections.shuffle(list, SteeredRandom.ThreadLocalRandom.current());
    }

    @Replaces("java.util.random.RandomGenerator.getDefault")
    public static SteeredRandom generator() {
        return new SteeredRandom();
    }

    @Replaces("java.util.random.RandomGenerator.of")
    public static SteeredRandom generator(String algorithm) {
        return new SteeredRandom();
    }

    @Replaces("java.util.UUID.randomUUID")
    public static UUID randomUuid() {
        return new UUID(Steering.freshSeed() & ~0xf000L | 0x4000L, Steering.freshSeed() >>> 2 | Long.MIN_VALUE);
    }

    @Replaces("java.lang.System.nanoTime")
    public static long nanoTime() {
        return Steering.readClock();
    }

    @Replaces("java.lang.System.currentTimeMillis")
    public static long currentTimeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(nanoTime());
    }

    @Replaces("java.lang.Thread.sleep")
    public static void sleep(long millis) throws InterruptedException {
        Sleeps.sleep(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    @Replaces("java.lang.Thread.sleep")
    public static void sleep(long millis, int nanos) throws InterruptedException {
        sleep(millis);
        Sleeps.sleep(nanos);
    }

    @Replaces("java.lang.Thread.sleep")
    public static void sleep(Duration duration) throws InterruptedException {
        sleep(TimeUnit.NANOSECONDS, TimeUnit.NANOSECONDS.convert(duration));
    }

    @Replaces("java.util.concurrent.TimeUnit.sleep")
    public static void sleep(TimeUnit unit, long length) throws InterruptedException {
        Sleeps.sleep(Math.max(0, unit.toNanos(length)));
    }

    @Replaces("java.util.concurrent.Executors.newScheduledThreadPool")
    public static ScheduledExecutorService scheduler(int threads) {
        return new Schedule.Pool(threads);
    }

    @Replaces("java.util.concurrent.Executors.newSingleThreadScheduledExecutor")
    public static ScheduledExecutorService scheduler() {
        return scheduler(1);
    }

    @Replaces("java.util.Date.<init>")
    public static Date date() {
        return new Date(currentTimeMillis());
    }

    @Replaces("java.util.GregorianCalendar.<init>")
    public static GregorianCalendar gregorianCalendar() {
        return setToNow(new GregorianCalendar());
    }

    @Replaces("java.util.Calendar.getInstance")
    public static Calendar calendar() {
        return setToNow(Calendar.getInstance());
    }

    @Replaces("java.util.Calendar.getInstance")
    public static Calendar calendar(TimeZone zone) {
        return setToNow(Calendar.getInstance(zone));
    }

    @Replaces("java.util.Calendar.getInstance")
    public static Calendar calendar(Locale locale) {
        return setToNow(Calendar.getInstance(locale));
    }

    @Replaces("java.util.Calendar.getInstance")
    public static Calendar calendar(TimeZone zone, Locale locale) {
        return setToNow(Calendar.getInstance(zone, locale));
    }

    @Replaces("java.time.Clock.system")
    public static Clock clock(ZoneId zone) {
        return new SteeredClock(zone);
    }

    @Replaces("java.time.Clock.systemDefaultZone")
    public static Clock clock() {
        return clock(ZoneId.systemDefault());
    }

    @Replaces({"java.time.Clock.systemUTC", "java.time.InstantSource.system"})
    public static Clock utcClock() {
        return clock(ZoneOffset.UTC);
    }

    @Replaces("java.time.Instant.now")
    public static Instant instant() {
        return Instant.ofEpochSecond(0, nanoTime());
    }

    @Replaces("java.time.LocalDate.now")
    public static LocalDate localDate() {
        return LocalDate.now(clock());
    }

    @Replaces("java.time.LocalDate.now")
    public static LocalDate localDate(ZoneId zone) {
        return LocalDate.now(clock(zone));
    }

    @Replaces("java.time.LocalTime.now")
    public static LocalTime localTime() {
        return LocalTime.now(clock());
    }

    @Replaces("java.time.LocalTime.now")
    public static LocalTime localTime(ZoneId zone) {
        return LocalTime.now(clock(zone));
    }

    @Replaces("java.time.LocalDateTime.now")
    public static LocalDateTime localDateTime() {
        return LocalDateTime.now(clock());
    }

    @Replaces("java.time.LocalDateTime.now")
    public static LocalDateTime localDateTime(ZoneId zone) {
        return LocalDateTime.now(clock(zone));
    }

    @Replaces("java.time.ZonedDateTime.now")
    public static ZonedDateTime zonedDateTime() {
        return ZonedDateTime.now(clock());
    }

    @Replaces("java.time.ZonedDateTime.now")
    public static ZonedDateTime zonedDateTime(ZoneId zone) {
        return ZonedDateTime.now(clock(zone));
    }

    @Replaces("java.time.OffsetDateTime.now")
    public static OffsetDateTime offsetDateTime() {
        return OffsetDateTime.now(clock());
    }

    @Replaces("java.time.OffsetDateTime.now")
    public static OffsetDateTime offsetDateTime(ZoneId zone) {
        return OffsetDateTime.now(clock(zone));
    }

    @Replaces("java.time.OffsetTime.now")
    public static OffsetTime offsetTime() {
        return OffsetTime.now(clock());
    }

    @Replaces("java.time.Year.now")
    public static Year year() {
        return Year.now(clock());
    }

    @Replaces("java.time.YearMonth.now")
    public static YearMonth yearMonth() {
        return YearMonth.now(clock());
    }

    private static <T extends Calendar> T setToNow(T calendar) {
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }

    private static final class SteeredClock extends Clock {
        private final ZoneId zone;

        SteeredClock(ZoneId zone) {
            this.zone = zone;
        }

        @Override
        public ZoneId getZone() {
            return zone;
        }

        @Override
        public Clock withZone(ZoneId other) {
            return new SteeredClock(other);
        }

        @Override
        public Instant instant() {
            return Substitutes.instant();
        }
    }
}
