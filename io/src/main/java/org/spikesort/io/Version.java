package org.spikesort.io;

import java.util.Objects;

/** The version of this build of spikesort. */
public final class Version {
    /** The version in the jar's manifest. */
    public static final String NUMBER =
            Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");

    private Version() {}
}
