package org.spikesort.compute.kernel;

/** Loads the Vector API, which is an incubator module and so is not resolved by default. */
public final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";

    private VectorModule() {}

    /**
     * Returns whether the module is available, loading it if the JVM was started without it. The command's jar may load
     * it as the JDK loads its own optional modules, which avoids the warning that {@code --add-modules} prints.
     */
    public static boolean tryLoad() {
        if (ModuleLayer.boot().findModule(NAME).isPresent()) {
            return true;
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, NAME);
            return true;
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
