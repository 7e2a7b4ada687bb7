package org.spikesort.compute;

/** Creates runners whose tasks run on other machines. An optional module provides it through {@code ServiceLoader}. */
public interface ClusterRunnerProvider {
    /**
     * Returns a runner on the cluster at {@code master}, which stays open until the JVM exits.
     *
     * @param local the runner for tasks that stay on this machine
     */
    Runner connect(String master, Runner local);
}
