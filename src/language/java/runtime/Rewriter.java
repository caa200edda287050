package grader.runtime;

import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Points a class's uses of randomness and time at the grader's.
 *
 * <p>No instruction moves, so line numbers and stack maps stay true.
 */
final class Rewriter {
    private static final int DUP = 0x59;
    private static final int INVOKEVIRTUAL = 0xb6;
    private static final int INVOKESPECIAL = 0xb7;
    private static final int INVOKESTATIC = 0xb8;
    private static final int NEW = 0xbb;
    private static final int SUPERCLASS_OFFSET = 4;

    private static final String RANDOM = "java/util/Random";
    private static final String STEERED_RANDOM = "grader/runtime/SteeredRandom";
    private static final String SUBSTITUTES = "grader/runtime/Substitutes";
    /** Classes that ours replace altogether. Replacing the text of the last name also renames TimerTask. */
    private static final Map<String, String> RENAMED = Map.of(
        "java/util/concurrent/ThreadLocalRandom", STEERED_RANDOM + "$ThreadLocalRandom",
        "java/util/SplittableRandom", STEERED_RANDOM + "$SplittableRandom",
        "java/security/SecureRandom", STEERED_RANDOM + "$SecureRandom",
        "java/util/Timer", "grader/runtime/Schedule$Timer");

    private final ClassLoader program;
    /** By the owner, name and parameters of what each replaces. */
    private final Map<String, Method> substitutes = new HashMap<>();
    private final Set<String> substitutedNames = new HashSet<>();

    Rewriter(ClassLoader program) {
        this.program = program;
        for (Method method : Substitutes.class.getDeclaredMethods()) {
            Substitutes.Replaces replaces = method.getAnnotation(Substitutes.Replaces.class);
            for (String original : replaces == null ? new String[0] : replaces.value()) {
                substitutes.put(original + List.of(method.getParameterTypes()), method);
                substitutedNames.add(original.substring(original.lastIndexOf('.') + 1));
            }
        }
    }

    byte[] rewrite(byte[] bytes) throws ClassNotFoundException {
        ClassFile file = new ClassFile(bytes);
        int count = file.constants.size();
        Map<Integer, Integer> substituted = new HashMap<>();
        Map<Integer, Integer> subclassed = new HashMap<>();
        for (int index = 1; index < count; index++) {
            int tag = file.tag(index);
            if (tag == ClassFile.CLASS && file.className(index).equals(RANDOM)) {
                subclassed.put(index, file.addClass(STEERED_RANDOM));
            } else if (tag == ClassFile.METHOD || tag == ClassFile.INTERFACE_METHOD) {
                Method substitute = substituteFor(file.ownerOf(index), file.nameOf(index), file.descriptorOf(index));
                if (substitute != null) {
                    MethodType type = MethodType.methodType(substitute.getReturnType(), substitute.getParameterTypes());
                    String descriptor = type.toMethodDescriptorString();
                    substituted.put(index, file.addMethod(SUBSTITUTES, substitute.getName(), descriptor));
                } else if (file.ownerOf(index).equals(RANDOM) && file.nameOf(index).equals("<init>")) {
                    subclassed.put(index, file.addMethod(STEERED_RANDOM, "<init>", file.descriptorOf(index)));
                }
            }
        }
        rewriteCode(file, substituted, subclassed);
        for (int index = 1; index < count; index++) {
            if (file.tag(index) == ClassFile.METHOD_HANDLE) {
                ByteBuffer handle = file.constants.get(index);
                redirect(handle, 2, subclassed);
                if (redirect(handle, 2, substituted)) {
                    handle.put(1, (byte) MethodHandleInfo.REF_invokeStatic);
                }
            } else if (file.tag(index) == ClassFile.UTF8) {
                for (Map.Entry<String, String> name : RENAMED.entrySet()) {
                    file.setText(index, file.text(index).replace(name.getKey(), name.getValue()));
                }
            }
        }
        return file.toBytes();
    }

    private static void rewriteCode(
            ClassFile file, Map<Integer, Integer> substituted, Map<Integer, Integer> subclassed) {
        ByteBuffer body = file.body;
        redirect(body, SUPERCLASS_OFFSET, subclassed);
        for (int at : file.instructions()) {
            int opcode = file.opcodeAt(at);
            if (opcode == NEW && file.opcodeAt(at + 3) == DUP && file.opcodeAt(at + 4) == INVOKESPECIAL
                    && redirect(body, at + 5, substituted)) {
                // `new Date()` becomes four instructions that do nothing, and a call.
                body.putInt(at, 0).put(at + 4, (byte) INVOKESTATIC);
            } else if (opcode == NEW || opcode == INVOKESPECIAL) {
                redirect(body, at + 1, subclassed);
            } else if ((opcode == INVOKESTATIC || opcode == INVOKEVIRTUAL) && redirect(body, at + 1, substituted)) {
                body.put(at, (byte) INVOKESTATIC);
            }
        }
    }

    private static boolean redirect(ByteBuffer bytes, int at, Map<Integer, Integer> indices) {
        Integer index = indices.get((int) bytes.getChar(at));
        if (index != null) {
            bytes.putChar(at, (char) index.intValue());
        }
        return index != null;
    }

    private Method substituteFor(String owner, String name, String descriptor) throws ClassNotFoundException {
        if (!substitutedNames.contains(name)) {
            return null;
        }
        Class<?> type = Class.forName(decoded(owner).replace('/', '.'), false, program);
        MethodType signature = MethodType.fromMethodDescriptorString(decoded(descriptor), program);
        if (!name.equals("<init>")) {
            // A call names the class that it was made on, such as a student's own kind of Thread.
            Method declared = declarationOf(type, name, signature.parameterArray());
            if (declared == null) {
                return null;
            }
            type = declared.getDeclaringClass();
            if (!Modifier.isStatic(declared.getModifiers())) {
                signature = signature.insertParameterTypes(0, type);
            }
        }
        return substitutes.get(type.getName() + "." + name + signature.parameterList());
    }

    private static Method declarationOf(Class<?> type, String name, Class<?>[] parameters) {
        try {
            return type == null ? null : type.getDeclaredMethod(name, parameters);
        } catch (NoSuchMethodException inherited) {
            return declarationOf(type.getSuperclass(), name, parameters);
        }
    }

    private static String decoded(String text) {
        return new String(text.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }
}
