package grader.runtime;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Just enough of the class file format (JVM specification, chapter 4) to point calls elsewhere. */
final class ClassFile {
    static final int UTF8 = 1;
    static final int CLASS = 7;
    static final int METHOD = 10;
    static final int INTERFACE_METHOD = 11;
    static final int METHOD_HANDLE = 15;
    private static final int NAME_AND_TYPE = 12;
    private static final int HEADER_LENGTH = 8;

    /** The length of each kind of constant after its tag; text gives its own. */
    private static final int[] CONSTANT_LENGTHS = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    /** The length of each instruction, by opcode; 0 where it varies. */
    private static final String INSTRUCTION_LENGTHS = ""
        + "1111111111111111" + "2323322222111111" + "1111111111111111" + "1111112222211111"
        + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111"
        + "1111311111111111" + "1111111113333333" + "3333333332001111" + "1133333335532311"
        + "3311043355";
    private static final int IINC = 0x84;
    private static final int TABLESWITCH = 0xaa;
    private static final int LOOKUPSWITCH = 0xab;
    private static final int WIDE = 0xc4;

    /** Each constant with its tag. Slot 0, and the slot after a long or a double, are empty. */
    final List<ByteBuffer> constants = new ArrayList<>();
    /** All that follows the constants. */
    final ByteBuffer body;
    private final byte[] header = new byte[HEADER_LENGTH];

    ClassFile(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).get(header);
        int count = in.getChar();
        constants.add(ByteBuffer.allocate(0));
        while (constants.size() < count) {
            int tag = in.get(in.position());
            byte[] constant = new byte[1 + CONSTANT_LENGTHS[tag] + (tag == UTF8 ? in.getChar(in.position() + 1) : 0)];
            in.get(constant);
            constants.add(ByteBuffer.wrap(constant));
            if (CONSTANT_LENGTHS[tag] == Long.BYTES) {
                constants.add(ByteBuffer.allocate(0));
            }
        }
        byte[] rest = new byte[in.remaining()];
        in.get(rest);
        body = ByteBuffer.wrap(rest);
    }

    byte[] toBytes() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(header);
        out.writeBytes(ByteBuffer.allocate(2).putChar((char) constants.size()).array());
        for (ByteBuffer constant : constants) {
            out.writeBytes(constant.array());
        }
        out.writeBytes(body.array());
        return out.toByteArray();
    }

    boolean isPublic() {
        return Modifier.isPublic(body.getChar(0));
    }

    int tag(int index) {
        return constants.get(index).capacity() == 0 ? 0 : constants.get(index).get(0);
    }

    /** One character for each byte, so that any text is written back unchanged. */
    String text(int index) {
        byte[] constant = constants.get(index).array();
        return new String(constant, 3, constant.length - 3, StandardCharsets.ISO_8859_1);
    }

    void setText(int index, String text) {
        ByteBuffer constant = ByteBuffer.allocate(3 + text.length()).put((byte) UTF8).putChar((char) text.length());
        constants.set(index, constant.put(text.getBytes(StandardCharsets.ISO_8859_1)));
    }

    String className(int index) {
        return text(first(index));
    }

    String ownerOf(int method) {
        return className(first(method));
    }

    String nameOf(int method) {
        return text(first(second(method)));
    }

    String descriptorOf(int method) {
        return text(second(second(method)));
    }

    int addClass(String name) {
        return add(ByteBuffer.allocate(3).put((byte) CLASS).putChar((char) addText(name)));
    }

    int addMethod(String owner, String name, String descriptor) {
        return addPair(METHOD, addClass(owner), addPair(NAME_AND_TYPE, addText(name), addText(descriptor)));
    }

    /** Where in {@link #body} each instruction of each method starts. */
    List<Integer> instructions() {
        List<Integer> starts = new ArrayList<>();
        int at = 8 + 2 * body.getChar(6);
        // Fields and methods are laid out alike.
        for (int table = 0; table < 2; table++) {
            int members = body.getChar(at);
            for (at += 2; members > 0; members--) {
                int attributes = body.getChar(at + 6);
                for (at += 8; attributes > 0; attributes--, at += 6 + body.getInt(at + 2)) {
                    if (text(body.getChar(at)).equals("Code")) {
                        int code = at + 14;
                        for (int next = code; next < code + body.getInt(at + 10); next += lengthAt(next, code)) {
                            starts.add(next);
                        }
                    }
                }
            }
        }
        return starts;
    }

    int opcodeAt(int at) {
        return Byte.toUnsignedInt(body.get(at));
    }

    private int lengthAt(int at, int code) {
        int padded = 4 - (at - code) % 4;
        switch (opcodeAt(at)) {
            case TABLESWITCH:
                return padded + 12 + 4 * (body.getInt(at + padded + 8) - body.getInt(at + padded + 4) + 1);
            case LOOKUPSWITCH:
                return padded + 8 + 8 * body.getInt(at + padded + 4);
            case WIDE:
                return opcodeAt(at + 1) == IINC ? 6 : 4;
            default:
                return INSTRUCTION_LENGTHS.charAt(opcodeAt(at)) - '0';
        }
    }

    private int first(int index) {
        return constants.get(index).getChar(1);
    }

    private int second(int index) {
        return constants.get(index).getChar(3);
    }

    private int addText(String text) {
        int index = add(null);
        setText(index, text);
        return index;
    }

    private int addPair(int tag, int first, int second) {
        return add(ByteBuffer.allocate(5).put((byte) tag).putChar((char) first).putChar((char) second));
    }

    private int add(ByteBuffer constant) {
        constants.add(constant);
        return constants.size() - 1;
    }
}
