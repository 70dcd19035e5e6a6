// Implementations that never shared a machine cannot be compared on speed. Whether their output
// was right can be, so the machines of one GPU are pooled for that alone.
"use strict";

{
  const { headToHead, groupBy, words } = siteBuild;

  function poolOf(machines) {
    const { hardware, hardwareId, family } = machines[0];
    return {
      id: hardwareId,
      name: `${hardware} (${words.counted(machines.length, "machine")})`,
      hardwareId,
      family,
      machines,
      implementations: [...new Set(machines.flatMap((host) => host.implementations))],
      contested: 0,
    };
  }

  /** Of the GPUs that saw wrong output, and where no machine has rivals. */
  const pools = () =>
    [...groupBy(headToHead.hosts, (host) => host.hardwareId).values()]
      .filter((machines) => machines.every((host) => host.implementations.length === 1))
      .filter((machines) => machines.some((host) => host.hasWrong))
      .map(poolOf);

  /** One workload, on any machine. Where several ran one implementation, the worst counts. */
  class PooledCohort extends headToHead.WholeCohort {
    constructor(alike) {
      const gravity = ([, run]) => run.isWrong + !run.isCorrect;
      const runs = alike.flatMap((one) => one.names.map((name) => [name, one.runOf(name)]));
      runs.sort((a, b) => gravity(a) - gravity(b));
      const [{ place, workloadKey, workload }] = alike;
      super(place, "", [workloadKey, workload], new Map(runs));
    }

    get link() {
      return `kernels/${this.kernelId}.html`;
    }
  }

  function pooled(cohorts) {
    const current = cohorts.filter(({ measure }) => !measure.outdated);
    const alike = groupBy(current, ({ key, measure }) => key + measure.key);
    return [...alike.values()].map((own) => new PooledCohort(own));
  }

  const withoutSpeed = (comparison) => ({
    ...comparison,
    pairs: [],
    correctnessFirst: true,
    isPooled: true,
  });

  Object.assign(headToHead, { pools, pooled, withoutSpeed });
}
