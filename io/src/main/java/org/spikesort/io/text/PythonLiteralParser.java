package org.spikesort.io.text;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Parses the part of Python that {@code .prb} files and phy's {@code params.py} use: assignments of literals,
 * arithmetic, {@code range}, comprehensions over it and a few constructors. Nothing is executed, and the work is
 * bounded.
 */
public final class PythonLiteralParser {

    private final PythonLexer lexer;
    private final boolean hasLoops;
    private final Map<Object, Object> variables = new LinkedHashMap<>();
    private boolean trailingComma;
    private int depth;

    private PythonLiteralParser(Path file) {
        String text = Text.read(file);
        lexer = new PythonLexer(file, text);
        hasLoops = Pattern.compile("\\bfor\\s++\\w++\\s++in\\b").matcher(text).find();
    }

    /** Parses {@code file} and returns its variables by name. */
    public static Json parse(Path file) {
        PythonLiteralParser parser = new PythonLiteralParser(file);
        while (!parser.lexer.isAtEnd()) {
            parser.parseStatement();
        }
        return Json.of(file, parser.variables);
    }

    private void parseStatement() {
        if (lexer.isAt("import") || lexer.isAt("from") || lexer.peek().startsWith("\"") || lexer.isAt(";")) {
            boolean separator = lexer.isAt(";");
            do {
                lexer.next();
            } while (!separator && !lexer.startsLine() && !lexer.isAtEnd() && !lexer.isAt(";"));
            return;
        }
        Object container = variables;
        Object key = lexer.next();
        while (lexer.consumeIf("[")) {
            container = getItem(container, key);
            key = parseSum();
            lexer.expect("]");
        }
        lexer.expect("=");
        requireMap(container).put(requireKey(key), parseSum());
    }

    @SuppressWarnings("unchecked")
    private Map<Object, Object> requireMap(Object value) {
        if (!(value instanceof Map<?, ?>)) {
            throw lexer.createError("assigns to an item of something that is not a dict");
        }
        return (Map<Object, Object>) value;
    }

    private Object requireKey(Object value) {
        if (value instanceof String || value instanceof Number) {
            return value;
        }
        throw lexer.createError("has a key that is not a number or string");
    }

    private Object getItem(Object container, Object key) {
        Object item = switch (container) {
            case List<?> list
            when key instanceof Long index && index >= 0 && index < list.size() -> list.get(index.intValue());
            case Map<?, ?> map -> map.get(requireKey(key));
            default -> null;
        };
        if (item == null) {
            throw lexer.createError("uses " + Text.quote(requireKey(key).toString()) + ", which is not defined");
        }
        return item;
    }

    private Object parseSum() {
        Object value = parseProduct();
        while (lexer.isAt("+") || lexer.isAt("-")) {
            boolean plus = lexer.next().equals("+");
            Object other = parseProduct();
            if (plus && value instanceof List<?> left && other instanceof List<?> right) {
                lexer.countSteps((long) left.size() + right.size());
                value = Stream.concat(left.stream(), right.stream()).toList();
            } else {
                value = boxNumber(requireNumber(value) + (plus ? 1 : -1) * requireNumber(other));
            }
        }
        return value;
    }

    private Object parseProduct() {
        Object value = parseFactor();
        while (List.of("*", "/", "//", "%").contains(lexer.peek())) {
            String operator = lexer.next();
            double left = requireNumber(value);
            double right = requireNumber(parseFactor());
            double floor = Math.floor(left / right);
            value = boxNumber(
                    switch (operator) {
                        case "*" -> left * right;
                        case "/" -> left / right;
                        case "//" -> floor;
                        default -> left - floor * right;
                    });
        }
        return value;
    }

    private Object parseFactor() {
        if (++depth > TextLimits.MAX_NESTING_DEPTH) {
            throw lexer.createError("nests too deeply");
        }
        Object value = lexer.consumeIf("-")
                ? boxNumber(-requireNumber(parseFactor()))
                : lexer.consumeIf("+") ? parseFactor() : parseAtom();
        while (lexer.isAt("[") && !lexer.startsLine()) {
            lexer.next();
            value = getItem(value, parseSum());
            lexer.expect("]");
        }
        depth--;
        return value;
    }

    private Object parseAtom() {
        if (lexer.isAtEnd()) {
            throw lexer.createError("ends within a value");
        }
        String token = lexer.next();
        char first = token.charAt(0);
        if (token.equals("[") || token.equals("(") || token.equals("{")) {
            return parseCollection(token);
        } else if ((first >= '0' && first <= '9') || (first == '.' && token.length() > 1)) {
            return boxNumber(Double.parseDouble(token));
        } else if (token.length() > 1 && (token.endsWith("'") || token.endsWith("\""))) {
            return PythonLexer.unquoteLiteral(token);
        } else if (lexer.isAt("(") && !lexer.startsLine()) {
            lexer.next();
            return evaluateCall(token, parseItems(")", false));
        }
        return List.of("True", "False", "None").contains(token) ? token : getItem(variables, token);
    }

    private Object parseCollection(String opening) {
        if (opening.equals("{")) {
            return createDict(parseItems("}", true));
        }
        List<Object> items = parseItems(opening.equals("[") ? "]" : ")", false);
        return opening.equals("(") && items.size() == 1 && !trailingComma ? items.get(0) : items;
    }

    /** Parses the items up to the {@code closing} bracket; as key-value pairs if {@code pairs} is true. */
    private List<Object> parseItems(String closing, boolean pairs) {
        List<Object> items = new ArrayList<>();
        boolean comma = false;
        Optional<Integer> loopPosition = findLoop();
        if (loopPosition.isPresent()) {
            return parseComprehension(loopPosition.get(), closing, pairs);
        }
        while (!lexer.isAt(closing)) {
            items.add(parseElement(pairs));
            comma = lexer.consumeIf(",");
            if (!comma) {
                break;
            }
        }
        trailingComma = comma;
        lexer.expect(closing);
        return items;
    }

    private Object parseElement(boolean pair) {
        Object value = parseSum();
        if (pair) {
            lexer.expect(":");
            return List.of(value, parseSum());
        }
        return value;
    }

    /** Returns the position of the {@code for} keyword, if one follows the first item in the current brackets. */
    private Optional<Integer> findLoop() {
        int from = lexer.getPosition();
        int bracketDepth = 0;
        while (hasLoops
                && !lexer.isAtEnd()
                && bracketDepth >= 0
                && !(bracketDepth == 0 && (lexer.isAt(",") || lexer.isAt("for")))) {
            String token = lexer.next();
            bracketDepth += "([{".contains(token) ? 1 : ")]}".contains(token) ? -1 : 0;
        }
        Optional<Integer> loopPosition =
                bracketDepth == 0 && lexer.isAt("for") ? Optional.of(lexer.getPosition()) : Optional.empty();
        if (hasLoops) {
            lexer.seek(from);
        }
        return loopPosition;
    }

    private List<Object> parseComprehension(int loopPosition, String closing, boolean pairs) {
        int bodyPosition = lexer.getPosition();
        lexer.seek(loopPosition);
        lexer.expect("for");
        String name = lexer.next();
        lexer.expect("in");
        List<?> values = requireList(parseSum());
        int endPosition = lexer.getPosition();
        List<Object> items = new ArrayList<>();
        for (Object value : values) {
            variables.put(name, value);
            lexer.seek(bodyPosition);
            items.add(parseElement(pairs));
            lexer.expect("for");
        }
        lexer.seek(endPosition);
        lexer.expect(closing);
        trailingComma = true;
        return items;
    }

    private Object evaluateCall(String function, List<Object> arguments) {
        String name = function.replaceFirst("^(np|numpy)\\.", "");
        if (name.matches("x?range|arange") && !arguments.isEmpty() && arguments.size() <= 3) {
            double from = arguments.size() > 1 ? requireNumber(arguments.get(0)) : 0;
            double step = arguments.size() > 2 ? requireNumber(arguments.get(2)) : 1;
            long count = (long) Math.max(
                    0, Math.ceil((requireNumber(arguments.get(Math.min(1, arguments.size() - 1))) - from) / step));
            lexer.countSteps(count);
            return LongStream.range(0, count)
                    .mapToObj(i -> boxNumber(from + i * step))
                    .toList();
        } else if (name.matches("list|tuple|array|float\\d*|u?int\\d+|str_") && arguments.size() == 1) {
            return arguments.get(0);
        } else if (name.equals("dict") && arguments.isEmpty()) {
            return createDict(arguments);
        }
        throw lexer.createError("calls " + Text.quote(function));
    }

    private Map<Object, Object> createDict(List<Object> pairs) {
        Map<Object, Object> dict = new LinkedHashMap<>();
        for (Object pair : pairs) {
            dict.put(requireKey(requireList(pair).get(0)), requireList(pair).get(1));
        }
        return dict;
    }

    private List<?> requireList(Object value) {
        if (value instanceof List<?> list) {
            return list;
        }
        throw lexer.createError("loops over something that is not a list");
    }

    private double requireNumber(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        throw lexer.createError("calculates with something that is not a number");
    }

    /** Boxes an integral {@code value} as a long, so that 1 and 1.0 are the same key, as in Python. */
    private static Object boxNumber(double value) {
        return value == (double) (long) value ? (Object) (long) value : (Object) value;
    }
}
