package grader.runtime;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** A case's arguments, converted to the types of one method's parameters. */
final class Arguments {
    /** Among overloads, a number goes to the earliest of these that holds it. */
    private static final List<Class<?>> NUMBERS = List.of(
        Integer.class, Long.class, Double.class, Float.class,
        Short.class, Byte.class, BigInteger.class, BigDecimal.class);

    final Method method;
    final Object[] values;
    /** How far the values are from the types that Java would give them as literals. */
    int distance;

    private Arguments(Method method) {
        this.method = method;
        this.values = new Object[method.getParameterCount()];
    }

    /** Null when they do not fit. */
    static Arguments of(Method method, List<?> given) {
        Arguments arguments = fitted(method, given);
        int fixed = method.getParameterCount() - 1;
        if (arguments == null && method.isVarArgs() && given.size() >= fixed) {
            List<Object> gathered = new ArrayList<>(given.subList(0, fixed));
            gathered.add(given.subList(fixed, given.size()));
            return fitted(method, gathered);
        }
        return arguments;
    }

    private static Arguments fitted(Method method, List<?> given) {
        if (given.size() != method.getParameterCount()) {
            return null;
        }
        Arguments arguments = new Arguments(method);
        try {
            for (int index = 0; index < given.size(); index++) {
                arguments.values[index] = arguments.convert(given.get(index), method.getGenericParameterTypes()[index]);
            }
        } catch (ClassCastException | ArithmeticException misfit) {
            return null;
        }
        return arguments;
    }

    private Object convert(Object value, Type type) {
        Class<?> raw = rawOf(type);
        Class<?> boxed = MethodType.methodType(raw).wrap().returnType();
        if (value == null && raw.isPrimitive()) {
            throw new ClassCastException();
        } else if (value instanceof BigDecimal) {
            return number((BigDecimal) value, boxed);
        } else if (value instanceof String) {
            return text((String) value, boxed);
        } else if (value instanceof List) {
            return raw.isArray() ? array((List<?>) value, type) : collection((List<?>) value, type);
        } else if (value instanceof Map) {
            Map<Object, Object> map = firstOf(raw, List.of(new LinkedHashMap<>(), new TreeMap<>()));
            for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
                Type keys = parameterOf(type, 0);
                boolean numbered = NUMBERS.contains(rawOf(keys)) && member.getKey().toString().matches("-?\\d+");
                Object key = numbered ? new BigDecimal(member.getKey().toString()) : member.getKey();
                map.put(convert(key, keys), convert(member.getValue(), parameterOf(type, 1)));
            }
            return map;
        }
        return boxed.cast(value);
    }

    private Object number(BigDecimal value, Class<?> type) {
        distance += NUMBERS.contains(type) ? NUMBERS.indexOf(type) : NUMBERS.size();
        if (type == Double.class || type == Float.class) {
            return type == Double.class ? (Object) value.doubleValue() : (Object) value.floatValue();
        } else if (type == Short.class || type == Byte.class) {
            return type == Short.class ? (Object) value.shortValueExact() : (Object) value.byteValueExact();
        } else if (type == BigInteger.class || type == BigDecimal.class) {
            return type == BigInteger.class ? value.toBigIntegerExact() : value;
        } else if (value.scale() != 0) {
            return type.cast(value.doubleValue());
        }
        boolean small = value.toBigInteger().bitLength() < Integer.SIZE && type != Long.class;
        return type.cast(small ? (Object) value.intValue() : (Object) value.longValueExact());
    }

    private Object text(String value, Class<?> type) {
        distance += type == String.class ? 0 : 1;
        if (type == Character.class && value.length() == 1) {
            return value.charAt(0);
        } else if (type == char[].class) {
            return value.toCharArray();
        } else if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(value)) {
                    return constant;
                }
            }
        }
        return type.cast(type == StringBuilder.class ? new StringBuilder(value) : value);
    }

    private Object array(List<?> items, Type type) {
        Type item = type instanceof GenericArrayType
            ? ((GenericArrayType) type).getGenericComponentType()
            : rawOf(type).getComponentType();
        Object array = Array.newInstance(rawOf(item), items.size());
        for (int index = 0; index < items.size(); index++) {
            Array.set(array, index, convert(items.get(index), item));
        }
        return array;
    }

    private Object collection(List<?> items, Type type) {
        Collection<Object> collection = firstOf(
            rawOf(type), List.of(new ArrayList<>(), new LinkedList<>(), new LinkedHashSet<>(), new TreeSet<>()));
        for (Object item : items) {
            collection.add(convert(item, parameterOf(type, 0)));
        }
        return collection;
    }

    private static <T> T firstOf(Class<?> type, List<T> candidates) {
        return candidates.stream().filter(type::isInstance).findFirst().orElseThrow(ClassCastException::new);
    }

    private static Type parameterOf(Type type, int index) {
        Type[] parameters =
            type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments() : null;
        return parameters != null && index < parameters.length ? parameters[index] : Object.class;
    }

    private static Class<?> rawOf(Type type) {
        if (type instanceof ParameterizedType) {
            return rawOf(((ParameterizedType) type).getRawType());
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(rawOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        } else if (type instanceof WildcardType) {
            return rawOf(((WildcardType) type).getUpperBounds()[0]);
        } else if (type instanceof TypeVariable) {
            return rawOf(((TypeVariable<?>) type).getBounds()[0]);
        }
        return (Class<?>) type;
    }
}
