package org.spikesort.models.bds;

import java.util.ArrayList;
import java.util.List;

/** Collapses weighted Gaussians into one with the same mean and covariance (the thesis's equations C.7 and C.8). */
final class MomentMatcher {
    private record Component(double weight, Gaussian gaussian) {}

    private final List<Component> components = new ArrayList<>();
    private double weight;

    void add(double componentWeight, Gaussian gaussian) {
        components.add(new Component(componentWeight, gaussian));
        weight += componentWeight;
    }

    double getTotalWeight() {
        return weight;
    }

    Gaussian matchMoments() {
        Gaussian first = components.get(0).gaussian;
        if (components.size() == 1) {
            return first;
        }
        double[] mean = new double[first.mean().length];
        double[] covariance = new double[first.covariance().length];
        for (Component component : components) {
            SmallMatrixOps.add(mean, component.weight / weight, component.gaussian.mean());
        }
        for (Component component : components) {
            double[] offset = SmallMatrixOps.sumScaled(component.gaussian.mean(), -1, mean);
            SmallMatrixOps.add(covariance, component.weight / weight, component.gaussian.covariance());
            SmallMatrixOps.addOuter(covariance, component.weight / weight, offset, offset);
        }
        return new Gaussian(mean, covariance);
    }
}
