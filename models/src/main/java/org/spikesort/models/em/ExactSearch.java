package org.spikesort.models.em;

/** Enumerates all {@code (1 + shifts * levels) ^ elements} states. */
final class ExactSearch implements StateSearch {
    @Override
    public void search(Candidates candidates, Posterior posterior) {
        StatePath path = new StatePath(candidates.elements());
        path.reset(candidates);
        posterior.clear();
        enumerateStates(candidates, path, 0, posterior);
    }

    private static void enumerateStates(Candidates candidates, StatePath path, int firstElement, Posterior posterior) {
        path.addTo(posterior);
        int shifts = candidates.shifts();
        for (int atom = firstElement * shifts; atom < candidates.elements() * shifts; atom++) {
            for (int level = 0; level < candidates.levels(); level++) {
                path.push(candidates, atom, level);
                enumerateStates(candidates, path, atom / shifts + 1, posterior);
                path.pop();
            }
        }
    }
}
