import {
  type Demand,
  demandsOf,
  type Rule,
  SUPERVISOR_GRACE_SECONDS,
  type Terms,
  WEAR_GRACE_SECONDS,
  type Zone,
} from '@banksman/domain';

/** A zone's rules as the form holds them: the terms of each thing that is ticked. */
export type Choices = Partial<Record<Demand, Terms>>;

export function choicesOf(zone: Zone): Choices {
  return Object.fromEntries(demandsOf(zone));
}

export function usualTerms(demand: Demand): Terms {
  const graceSeconds = demand === 'supervisor' ? SUPERVISOR_GRACE_SECONDS : WEAR_GRACE_SECONDS;
  return { graceSeconds, uniforms: [] };
}

export function rulesOf(choices: Choices): Rule[] {
  return (Object.keys(choices) as Demand[]).flatMap((demand): Rule[] => {
    const terms = choices[demand];
    if (!terms) {
      return [];
    }
    if (demand === 'no_entry') {
      return [{ type: demand, graceSeconds: terms.graceSeconds }];
    }
    return [
      demand === 'supervisor'
        ? { type: demand, ...terms }
        : { type: 'wear', items: [demand], ...terms },
    ];
  });
}
