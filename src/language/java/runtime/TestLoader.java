package grader.runtime;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;

/** Loads a program and its tests. It takes a trusted class first, so no student's class stands in for one of JUnit's. */
final class TestLoader extends URLClassLoader {
    private final File classes;

    TestLoader(File classes, URL[] places, ClassLoader trusted) {
        super(places, trusted);
        this.classes = classes;
    }

    /** The classes of one package can use each other's hidden members only if one loader defines them all. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        String path = name.replace('.', '/') + ".class";
        String[] beside = new File(classes, path).getParentFile().list((folder, file) -> file.endsWith(".class"));
        if (beside != null && beside.length > 0 && !name.startsWith("grader.") && findLoadedClass(name) == null) {
            try (InputStream trusted = getParent().getResourceAsStream(path)) {
                if (trusted != null) {
                    byte[] bytes = trusted.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                }
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
        }
        return super.loadClass(name, resolve);
    }
}
