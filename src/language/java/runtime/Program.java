package grader.runtime;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A student's classes, kept in one file. The class where the program starts comes first. */
final class Program extends ClassLoader {
    private static final int FIRST_WITH_INSTANCE_MAIN = 25;
    private static final int FIRST_TO_PREVIEW_INSTANCE_MAIN = 21;

    private final Map<String, byte[]> classes;
    private final Libraries libraries;

    Program(Map<String, byte[]> classes) {
        this(classes, Libraries.NONE);
    }

    Program(Map<String, byte[]> classes, Libraries libraries) {
        this.classes = classes;
        this.libraries = libraries;
    }

    static Program read(String path) throws IOException {
        Map<String, byte[]> classes = new LinkedHashMap<>();
        try (FileInputStream file = new FileInputStream(path)) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.readAllBytes()));
            while (in.available() > 0) {
                classes.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
        }
        return new Program(classes, new Libraries(new File(path).getParent(), path.endsWith("/steered")));
    }

    void write(String path) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new FileOutputStream(path))) {
            for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
                out.writeUTF(entry.getKey());
                out.writeInt(entry.getValue().length);
                out.write(entry.getValue());
            }
        }
    }

    List<String> names() {
        return new ArrayList<>(classes.keySet());
    }

    /** The method that {@code java} would start in this class, or null. */
    Method mainOf(String name) throws ClassNotFoundException {
        boolean previews = Boolean.getBoolean("grader.preview");
        int first = previews ? FIRST_TO_PREVIEW_INSTANCE_MAIN : FIRST_WITH_INSTANCE_MAIN;
        boolean relaxed = Runtime.version().feature() >= first;
        Method bare = null;
        for (Class<?> type = loadClass(name); type != null && type != Object.class; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                int modifiers = method.getModifiers();
                boolean classic = Modifier.isPublic(modifiers) && Modifier.isStatic(modifiers);
                boolean allowed = classic || relaxed && !Modifier.isPrivate(modifiers);
                if (allowed && method.getName().equals("main") && method.getReturnType() == void.class) {
                    if (method.getParameterCount() == 1 && method.getParameterTypes()[0] == String[].class) {
                        return method;
                    } else if (relaxed && bare == null && method.getParameterCount() == 0) {
                        bare = method;
                    }
                }
            }
        }
        return bare;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (this) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = libraries.bytesOf(name);
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return libraries.resources(name);
    }

    /** A submission's folders need not match its packages, so a resource is also found by its last name. */
    @Override
    protected URL findResource(String name) {
        URL packed = libraries.resource(name);
        if (packed != null) {
            return packed;
        }
        Path wanted = Path.of(name);
        try (Stream<Path> files = Files.walk(Path.of(""))) {
            Path found = Files.exists(wanted)
                ? wanted
                : files.filter(file -> file.endsWith(wanted.getFileName())).sorted().findFirst().orElse(null);
            return found == null ? null : found.toUri().toURL();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
