package org.spikesort.io.text;

import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.TreeMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.spikesort.io.BadInputException;

/** An element of an XML header. Names match case-insensitively. No DTD is read, so no entity is resolved. */
public final class Xml {
    private static final int MAX_NODES = 600_000;

    private final Path file;
    private final String name;
    private final Map<String, String> attributes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Xml> children = new ArrayList<>();
    private String text = "";

    private Xml(Path file, String name) {
        this.file = file;
        this.name = name;
    }

    /** Parses {@code file} and returns its root element. */
    public static Xml read(Path file) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        // Open Ephys writes one attribute per channel on an element, and the JDK's default limit is 200.
        factory.setProperty("jdk.xml.elementAttributeLimit", "10000");
        String text = Text.read(file);
        try {
            String markup = text.substring(Math.max(0, text.indexOf('<')));
            return parse(file, factory.createXMLStreamReader(new StringReader(markup)));
        } catch (XMLStreamException | MissingResourceException e) {
            String reason = String.valueOf(e.getMessage()).replace('\n', ' ');
            throw BadInputException.broken(file, "it is not well-formed XML (" + reason + ")");
        }
    }

    private static Xml parse(Path file, XMLStreamReader in) throws XMLStreamException {
        Deque<Xml> openElements = new ArrayDeque<>();
        Xml document = new Xml(file, "");
        openElements.push(document);
        for (int nodes = 0; in.hasNext(); ) {
            int event = in.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                nodes += 1 + in.getAttributeCount();
                if (openElements.size() > TextLimits.MAX_NESTING_DEPTH || nodes > MAX_NODES) {
                    throw BadInputException.broken(file, "it has too many elements, or nests them too deeply");
                }
                Xml element = new Xml(file, in.getLocalName());
                for (int i = 0; i < in.getAttributeCount(); i++) {
                    element.attributes.put(in.getAttributeLocalName(i), in.getAttributeValue(i));
                }
                openElements.element().children.add(element);
                openElements.push(element);
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                openElements.pop();
            } else if (event == XMLStreamConstants.ENTITY_REFERENCE) {
                throw BadInputException.broken(file, "it uses an XML entity, and those are never resolved");
            } else if (event == XMLStreamConstants.CHARACTERS
                    && openElements.element().text.isEmpty()) {
                openElements.element().text = in.getText().strip();
            }
        }
        return document.children.get(0);
    }

    /** Returns the element's own text, stripped of surrounding whitespace. */
    public String getText() {
        return text;
    }

    /** Returns the attribute {@code key}, or the empty string if it is absent. */
    public String getAttribute(String key) {
        return attributes.getOrDefault(key, "").strip();
    }

    /** Returns all attributes by name. */
    public Map<String, String> getAttributes() {
        return Collections.unmodifiableMap(attributes);
    }

    /**
     * Returns the descendants that match the path {@code names}, where each name may lie at any depth below the last.
     */
    public List<Xml> findElements(String... names) {
        List<Xml> found = List.of(this);
        for (String elementName : names) {
            List<Xml> next = new ArrayList<>();
            for (Xml element : found) {
                element.collectElements(elementName, next);
            }
            found = next;
        }
        return found;
    }

    private void collectElements(String elementName, List<Xml> found) {
        for (Xml child : children) {
            if (child.name.equalsIgnoreCase(elementName)) {
                found.add(child);
            } else {
                child.collectElements(elementName, found);
            }
        }
    }

    /** Returns the element's text as a finite number. */
    public double asNumber() {
        return Text.parseNumber(file, "<" + name + ">", text);
    }

    /** Returns the element's text as an integer. */
    public int asInt() {
        return Text.parseInt(file, "<" + name + ">", text);
    }
}
