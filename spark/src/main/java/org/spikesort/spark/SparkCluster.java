package org.spikesort.spark;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.spikesort.compute.ClusterRunnerProvider;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.Text;

/** Validates a Spark master's address and creates a runner on it. {@code spark.*} system properties configure Spark. */
public final class SparkCluster implements ClusterRunnerProvider {
    private static final Pattern LOCAL = Pattern.compile("local(\\[([1-9]\\d{0,3}|\\*)])?");
    private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+]):(\\d{1,5})");
    private static final String STANDALONE = "spark://";
    private static final int CONNECT_TIMEOUT_MILLIS = 5000;

    /** Accepts {@code local[N]}, {@code spark://HOST:PORT}, or {@code submit} for the master that spark-submit sets. */
    @Override
    public Runner connect(String master, Runner local) {
        SparkConf conf = new SparkConf()
                .setIfMissing("spark.app.name", "spikesort")
                .setIfMissing("spark.ui.enabled", "false")
                .setIfMissing("spark.ui.showConsoleProgress", "false")
                .setIfMissing("spark.executor.memory", "4g")
                // Results of some megabytes are returned directly, and not through the block manager.
                .setIfMissing("spark.task.maxDirectResultSize", "64m")
                // Spark would limit the total size of a job's results, although each is merged on arrival.
                .setIfMissing("spark.driver.maxResultSize", "0");
        if (master.equals("submit")) {
            if (!conf.contains("spark.master")) {
                throw new BadInputException("--spark submit works only under spark-submit. Name the master instead.");
            }
        } else if (LOCAL.matcher(master).matches()) {
            bindToLoopback(conf.setMaster(master));
        } else if (master.startsWith(STANDALONE)) {
            if (findReachableMaster(master).getAddress().isLoopbackAddress()) {
                bindToLoopback(conf);
            }
            conf.setMaster(master).setIfMissing("spark.jars", findModuleJar());
        } else {
            throw createInvalidMasterException(master);
        }
        return new SparkRunner(new SparkContextHolder(conf), local);
    }

    /** Binds the driver to the loopback address, which suffices if the whole cluster is on this machine. */
    private static void bindToLoopback(SparkConf conf) {
        conf.setIfMissing("spark.driver.host", "127.0.0.1");
    }

    /** Returns the first master that accepts a connection. Spark itself would retry for a minute. */
    private static InetSocketAddress findReachableMaster(String master) {
        String failure = "";
        for (String host : master.substring(STANDALONE.length()).split(",", -1)) {
            Matcher parts = HOST.matcher(host);
            if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65_535) {
                throw createInvalidMasterException(master);
            }
            InetSocketAddress address = new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
            try (Socket socket = new Socket()) {
                socket.connect(address, CONNECT_TIMEOUT_MILLIS);
                return address;
            } catch (IOException e) {
                failure = address.isUnresolved() ? "unknown host" : String.valueOf(e.getMessage());
            }
        }
        throw new BadInputException("No Spark master answers at " + master + " (" + failure
                + "). Check that it runs, and its host and port.");
    }

    private static BadInputException createInvalidMasterException(String master) {
        return new BadInputException("--spark cannot be " + Text.quote(master)
                + ". Give local[N], spark://HOST:PORT, or submit under spark-submit.");
    }

    private static String findModuleJar() {
        try {
            return Path.of(SparkCluster.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toUri()
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
