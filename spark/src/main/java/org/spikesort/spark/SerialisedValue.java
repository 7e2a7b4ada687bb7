package org.spikesort.spark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Broadcastable;

/** A serialised object, which each JVM deserialises once for all its threads. */
final class SerialisedValue implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    /** The deserialised object; in the JVM that serialised it, the original with its caches. */
    private transient @Nullable Object content;

    /** A placeholder for a part that is broadcast separately. */
    private record BroadcastReference(Broadcast<SerialisedValue> part) implements Serializable {
        private Object readResolve() {
            return part.value().getContent();
        }
    }

    /** Serialises all of {@code content}. */
    SerialisedValue(Object content) {
        this(content, part -> null);
    }

    /** Serialises {@code content}, except the {@link Broadcastable} parts for which {@code broadcaster} is not null. */
    SerialisedValue(Object content, Function<Broadcastable, @Nullable Broadcast<SerialisedValue>> broadcaster) {
        this.content = content;
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(buffer) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object object) {
                Broadcast<SerialisedValue> part =
                        object instanceof Broadcastable broadcastable ? broadcaster.apply(broadcastable) : null;
                return part == null ? object : new BroadcastReference(part);
            }
        }) {
            out.writeObject(content);
        } catch (IOException e) {
            throw new IllegalStateException("a task or its result cannot be serialised: " + e, e);
        }
        bytes = buffer.toByteArray();
    }

    int getByteCount() {
        return bytes.length;
    }

    synchronized Object getContent() {
        if (content == null) {
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
                content = in.readObject();
            } catch (IOException | ClassNotFoundException e) {
                throw new IllegalStateException("a task or its result cannot be deserialised: " + e, e);
            }
        }
        return content;
    }
}
