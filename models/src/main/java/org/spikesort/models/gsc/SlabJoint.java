package org.spikesort.models.gsc;

import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.causes.BestFirstSearch;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Joint;
import org.spikesort.models.em.StatePath;
import org.spikesort.models.linear.AtomTables;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.linear.Projection;
import org.spikesort.models.linear.Regression;

/**
 * GSC's joint. It applies the sweep operator, for each active member, to the precision matrix of the members' values
 * augmented by their scores. The result holds the active values' posterior mean and covariance, and gives the gain of
 * toggling any member in constant time.
 */
final class SlabJoint implements Joint<Regression> {
    /** Relative increment of the diagonal, which keeps the Gram matrix positive definite despite rounding. */
    private static final double JITTER = 1e-6;

    private final Cause[] causes;
    private final Projection projection;
    private final StatePath path = new StatePath(BestFirstSearch.MAX_MEMBERS);
    private final float[] row;
    private final Regression sums;
    private final Regression.Adder moments;

    /** The slab prior's term in the negative log likelihood for each cause, apart from the determinant. */
    private final double[] slabPenalties;

    private float[] point = new float[0];
    private int[] members = new int[0];
    private double[][] sweptMatrix = new double[0][];
    private double[] pivotRow = new double[0];
    private long state;
    private double gain;
    private boolean isPointOpen;

    SlabJoint(CausesModel model) {
        causes = model.causes();
        DictionaryShape shape = DictionaryShape.dsc(model.size(), model.pointLength());
        projection =
                new SlabProjection(new AtomTables(shape, shape.joinElements(model.elements()), model.sigma()), causes);
        sums = new Regression(shape);
        moments = sums.new Adder();
        row = new float[causes.length];
        slabPenalties = new double[causes.length];
        for (int h = 0; h < slabPenalties.length; h++) {
            Cause cause = causes[h];
            slabPenalties[h] = (StrictMath.log(cause.variance()) + cause.mean() * cause.mean() / cause.variance()) / 2;
        }
    }

    @Override
    public double see(float[] data) {
        point = data;
        projection.see(data, 0);
        path.reset(projection);
        return projection.logSilent();
    }

    @Override
    public void gains(double[] gains) {
        float[] scores = path.getScores();
        float[] energies = path.getEnergies();
        for (int h = 0; h < gains.length; h++) {
            gains[h] = causes[h].computeGain(scores[h], energies[h]);
        }
    }

    @Override
    public void activate(int cause) {
        path.push(projection, cause, 0);
    }

    @Override
    public void restrict(int[] selectedMembers) {
        members = selectedMembers;
        int count = members.length;
        if (sweptMatrix.length != count) {
            sweptMatrix = new double[count][count + 1];
            pivotRow = new double[count + 1];
        }
        for (int i = 0; i < count; i++) {
            Cause cause = causes[members[i]];
            projection.gramRow(members[i], row);
            for (int j = 0; j <= i; j++) {
                sweptMatrix[i][j] = row[members[j]];
                sweptMatrix[j][i] = row[members[j]];
            }
            sweptMatrix[i][i] += JITTER * sweptMatrix[i][i] + 1 / cause.variance();
            sweptMatrix[i][count] = projection.scores()[members[i]] + cause.mean() / cause.variance();
        }
        state = 0;
        gain = 0;
    }

    @Override
    public double visit(long target) {
        while (state != target) {
            sweepMember(Long.numberOfTrailingZeros(state ^ target));
        }
        return gain;
    }

    private void sweepMember(int member) {
        gain += computeFlipGain(member);
        state ^= 1L << member;
        double[] memberRow = sweptMatrix[member];
        double inverse = 1 / memberRow[member];
        double signed = isActive(member) ? inverse : -inverse;
        double[] pivot = pivotRow;
        System.arraycopy(memberRow, 0, pivot, 0, pivot.length);
        for (int i = 0; i < sweptMatrix.length; i++) {
            double[] otherRow = sweptMatrix[i];
            double factor = pivot[i] * inverse;
            for (int j = 0; j < pivot.length; j++) {
                otherRow[j] -= factor * pivot[j];
            }
            otherRow[member] = pivot[i] * signed;
        }
        for (int j = 0; j < pivot.length; j++) {
            memberRow[j] = pivot[j] * signed;
        }
        memberRow[member] = -inverse;
    }

    private double computeFlipGain(int member) {
        double pivot = sweptMatrix[member][member];
        double score = sweptMatrix[member][sweptMatrix.length];
        double penalty = isActive(member) ? -slabPenalties[members[member]] : slabPenalties[members[member]];
        return (score * score / pivot - Cause.approximateLog(Math.abs(pivot))) / 2 - penalty;
    }

    private boolean isActive(int member) {
        return (state >>> member & 1) != 0;
    }

    @Override
    public void flips(double[] changes) {
        for (int member = 0; member < changes.length; member++) {
            changes[member] = computeFlipGain(member);
        }
    }

    @Override
    public double value(int member) {
        return sweptMatrix[member][sweptMatrix.length];
    }

    @Override
    public double spread(int member) {
        return -sweptMatrix[member][member];
    }

    @Override
    public void addMean(float weight, float[] out) {
        for (long rest = state; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            Kernels.BEST.addScaled(out, 0, out.length, causes[members[i]].element(), 0, (float) (weight * value(i)));
        }
    }

    @Override
    public void tally(double weight) {
        if (!isPointOpen) {
            moments.open(point);
            isPointOpen = true;
        }
        for (long rest = state; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            moments.single(members[i], weight * value(i), weight * (value(i) * value(i) + spread(i)));
            for (long later = rest & (rest - 1); later != 0; later &= later - 1) {
                int j = Long.numberOfTrailingZeros(later);
                moments.pair(members[i], members[j], weight * (value(i) * value(j) - sweptMatrix[i][j]));
            }
        }
    }

    @Override
    public void endPoint() {
        moments.close();
        isPointOpen = false;
    }

    @Override
    public Regression sums() {
        return sums;
    }

    /** Presents each cause as one level with a variance. The log odds are zero, because the search adds the prior. */
    private static final class SlabProjection extends Projection {
        private final Cause[] causes;

        SlabProjection(AtomTables atoms, Cause[] causes) {
            super(atoms);
            this.causes = causes;
        }

        @Override
        public int levels() {
            return 1;
        }

        @Override
        public float logOdds(int element, int level) {
            return 0;
        }

        @Override
        public float value(int element, int level) {
            return (float) causes[element].mean();
        }

        @Override
        public float variance(int element, int level) {
            return (float) causes[element].variance();
        }
    }
}
