import {
  type Demand,
  demandsIn,
  type Period,
  type Point,
  type Rule,
  ruleSchema,
  type Terms,
  type Zone,
} from '@banksman/domain';

export const DEMAND_NAMES: Record<Demand, string> = {
  helmet: 'Helmet',
  vest: 'Vest',
  workwear: 'Workwear',
  supervisor: 'Supervisor',
  no_entry: 'No entry',
};

export const PURPOSES = { rules: 'Has rules', ignore: 'Ignored', mask: 'Privacy mask' };
export type Purpose = keyof typeof PURPOSES;

/** One thing demanded, on its own terms and hours. */
export interface Choice extends Terms {
  key: number;
  demand: Demand;
  schedule: Period[];
}

/** A zone as the editor holds it. */
export interface Draft {
  key: number;
  name: string;
  polygon: Point[];
  purpose: Purpose;
  choices: Choice[];
}

let keys = 0;

function choicesOf(rule: Rule): Choice[] {
  const { schedule } = rule;
  return demandsIn(rule).map(([demand, terms]) => ({ key: ++keys, demand, schedule, ...terms }));
}

function subjectOf(demand: Demand) {
  return demand === 'no_entry' || demand === 'supervisor'
    ? { type: demand }
    : { type: 'wear' as const, items: [demand] };
}

export function usualChoices(demand: Demand): Choice[] {
  return choicesOf(ruleSchema.parse(subjectOf(demand)));
}

export function draftOf({ name, polygon, ignore, mask, rules }: Zone): Draft {
  const purpose = (mask && 'mask') || (ignore && 'ignore') || 'rules';
  return { key: ++keys, name, polygon, purpose, choices: rules.flatMap(choicesOf) };
}

export function newDraft(polygon: Point[], purpose: Purpose, others: Draft[]): Draft {
  const nameAt = (number: number): string => {
    const name = `${purpose === 'mask' ? 'Mask' : 'Zone'} ${number}`;
    return others.some((other) => other.name === name) ? nameAt(number + 1) : name;
  };
  return { key: ++keys, name: nameAt(1), polygon, purpose, choices: [] };
}

export function zoneOf({ name, polygon, purpose, choices }: Draft): Zone {
  const rules = (purpose === 'rules' ? choices : []).map(
    ({ key, demand, uniforms, ...terms }): Rule => {
      const subject = subjectOf(demand);
      return subject.type === 'no_entry'
        ? { type: subject.type, ...terms }
        : ({ ...subject, uniforms, ...terms } as Rule);
    },
  );
  return { name, polygon, ignore: purpose === 'ignore', mask: purpose === 'mask', rules };
}

/** Such as "Helmet, Workwear (Blue overalls), No entry at set hours". */
export function inWords(drafts: Draft[]): string {
  const words = drafts.flatMap(({ purpose, choices }) =>
    purpose === 'rules'
      ? choices.map(
          ({ demand, uniforms, schedule }) =>
            DEMAND_NAMES[demand] +
            (uniforms.length > 0 ? ` (${uniforms.join(', ')})` : '') +
            (schedule.length > 0 ? ' at set hours' : ''),
        )
      : PURPOSES[purpose],
  );
  return [...new Set(words)].join(', ');
}
