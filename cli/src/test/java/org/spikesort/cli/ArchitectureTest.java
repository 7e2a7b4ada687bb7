package org.spikesort.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Checks the dependencies between the packages of the main classes, in all modules that the command includes. */
class ArchitectureTest {
    private static final String ROOT_PACKAGE = "org.spikesort";

    /**
     * The classes of {@code org.spikesort.io} that open recordings. They depend on the format packages, which depend on
     * the data types of {@code org.spikesort.io}. The API fixes the package of both, so these form a separate slice.
     */
    private static final Set<String> IO_FACADE = Set.of(
            "org.spikesort.io.Recordings",
            "org.spikesort.io.Formats",
            "org.spikesort.io.RawReader",
            "org.spikesort.io.Exclusions",
            "org.spikesort.io.ProbeOverrides");

    private static final JavaClasses MAIN_CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT_PACKAGE);

    @Test
    void packagesAreFreeOfCycles() {
        slices().assignedFrom(new PackageSlices()).should().beFreeOfCycles().check(MAIN_CLASSES);
    }

    @Test
    void sequenceModelDependsOnlyOnLowerLayers() {
        assertLayerOrder(
                "models.sequence",
                List.of(
                        List.of("learning"),
                        List.of("similarity"),
                        List.of("inference"),
                        List.of("dictionary"),
                        List.of("template")));
    }

    @Test
    void sorterDependsOnlyOnLowerLayers() {
        assertLayerOrder(
                "sorter",
                List.of(
                        List.of("streaming", "saved", "curation"),
                        List.of("units", "idsc", "thesis"),
                        List.of("waveforms", "quality"),
                        List.of("preprocessing", "spikes")));
    }

    /**
     * Asserts that no subpackage depends on {@code parent} or on an earlier layer.
     *
     * @param layers the names of the subpackages in each layer, from the highest to the lowest
     */
    private static void assertLayerOrder(String parent, List<List<String>> layers) {
        String parentPackage = ROOT_PACKAGE + "." + parent;
        List<String> higherPackages = new ArrayList<>(List.of(parentPackage));
        for (List<String> layer : layers) {
            List<String> packages =
                    layer.stream().map(name -> parentPackage + "." + name).toList();
            noClasses()
                    .that()
                    .resideInAnyPackage(packages.toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(higherPackages.toArray(String[]::new))
                    .check(MAIN_CLASSES);
            higherPackages.addAll(packages);
        }
    }

    /** Assigns each class to the slice of its package, except those of {@link #IO_FACADE} and their nested classes. */
    private static final class PackageSlices implements SliceAssignment {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass javaClass) {
            if (!javaClass.getPackageName().startsWith(ROOT_PACKAGE)) {
                return SliceIdentifier.ignore();
            }
            String topLevelName = javaClass.getBaseComponentType().getName().replaceFirst("\\$.*", "");
            return SliceIdentifier.of(IO_FACADE.contains(topLevelName) ? "io facade" : javaClass.getPackageName());
        }

        @Override
        public String getDescription() {
            return "packages";
        }
    }
}
