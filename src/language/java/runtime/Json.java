package grader.runtime;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** Reads the compact, well-formed JSON that the grader writes, and writes any value as JSON. */
final class Json {
    private static final int DEEPEST = 100;

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Numbers come as {@link BigDecimal}, arrays as lists and objects as maps. */
    static Object parse(String text) {
        return new Json(text).value();
    }

    private Object value() {
        if (skip("\"")) {
            return string();
        } else if (skip("[")) {
            List<Object> items = new ArrayList<>();
            for (; !skip("]"); skip(",")) {
                items.add(value());
            }
            return items;
        } else if (skip("{")) {
            Map<Object, Object> members = new LinkedHashMap<>();
            for (; !skip("}"); skip(",")) {
                Object key = value();
                skip(":");
                members.put(key, value());
            }
            return members;
        } else if (skip("true")) {
            return true;
        } else if (skip("false")) {
            return false;
        } else if (skip("null")) {
            return null;
        }
        int start = at;
        while ("+-.eE0123456789".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return new BigDecimal(text.substring(start, at));
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        while (!skip("\"")) {
            if (skip("\\u")) {
                string.append((char) Integer.parseInt(text, at, at += 4, 16));
            } else if (skip("\\")) {
                string.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
            } else {
                string.append(text.charAt(at++));
            }
        }
        return string.toString();
    }

    private boolean skip(String token) {
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    static String write(Object value) {
        return write(value, 0);
    }

    private static String write(Object value, int depth) {
        if (depth > DEEPEST) {
            return write(Map.of("unrepresentable", "a value nested too deeply"));
        } else if (value == null || value instanceof Boolean || isFiniteNumber(value)) {
            return String.valueOf(value);
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) {
            return quoted(value.toString());
        } else if (value instanceof Optional) {
            return write(((Optional<?>) value).orElse(null), depth + 1);
        } else if (value instanceof Set) {
            return write(Map.of("$set", ((Set<?>) value).toArray()), depth);
        } else if (value instanceof Collection) {
            try {
                return write(((Collection<?>) value).toArray(), depth);
            } catch (java.util.ConcurrentModificationException stale) {
                return write(Map.of("unrepresentable", "a view of a collection that has changed since"));
            }
        } else if (value.getClass().isArray()) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            for (int index = 0; index < Array.getLength(value); index++) {
                items.add(write(Array.get(value, index), depth + 1));
            }
            return items.toString();
        } else if (value instanceof Map && hasTypedKeys((Map<?, ?>) value)) {
            List<Object> pairs = new ArrayList<>();
            for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
                pairs.add(new Object[] {member.getKey(), member.getValue()});
            }
            return write(Map.of("$map", pairs), depth);
        } else if (value instanceof Map) {
            StringJoiner members = new StringJoiner(",", "{", "}");
            for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
                members.add(quoted(String.valueOf(member.getKey())) + ":" + write(member.getValue(), depth + 1));
            }
            return members.toString();
        }
        String shown = String.valueOf(value.toString());
        // An address differs from run to run.
        boolean isAddress = shown.startsWith(value.getClass().getName() + "@");
        String text = isAddress ? "<" + value.getClass().getSimpleName() + ">" : shown;
        boolean isOwn = !value.getClass().getModule().isNamed();
        return write(Map.of("$object", text, "unrepresentable", shown, "is_own", isOwn));
    }

    private static boolean hasTypedKeys(Map<?, ?> map) {
        for (Object key : map.keySet()) {
            if (key instanceof Number || key instanceof Boolean) {
                return true;
            }
        }
        return false;
    }

    private static boolean isFiniteNumber(Object value) {
        return value instanceof Number
            && value.getClass().getClassLoader() == null
            && !List.of("NaN", "Infinity", "-Infinity").contains(value.toString());
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                quoted.append(String.format("\\u%04x", (int) letter));
            } else {
                quoted.append(letter);
            }
        }
        return quoted.append('"').toString();
    }
}
