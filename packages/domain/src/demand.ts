import type { Box } from './box.ts';
import { anyOf, type Verdict } from './item.ts';
import { isTooSmall, type TrackedPerson } from './person.ts';
import { KIND_NAMES, SEVERITIES, type Severity, type ViolationKind } from './violation.ts';
import { capitalised } from './words.ts';
import type { Rule, Zone } from './zone.ts';

/** What a rule can demand, and the violation that its absence is. */
export const KIND_OF_DEMAND = {
  helmet: 'no_helmet',
  vest: 'no_vest',
  workwear: 'wrong_workwear',
  no_entry: 'intrusion',
  supervisor: 'no_supervisor',
} as const satisfies Record<string, ViolationKind>;
export type Demand = keyof typeof KIND_OF_DEMAND;

export interface Terms {
  graceSeconds: number;
  severity: Severity;
  /** The names of the taught uniforms that meet the demand. */
  uniforms: string[];
}

/** Each thing that one rule demands. */
export function demandsIn(rule: Rule): [Demand, Terms][] {
  const { graceSeconds, severity } = rule;
  return (rule.type === 'wear' ? rule.items : [rule.type]).map((demand) => {
    const takesUniforms = demand === 'workwear' || demand === 'supervisor';
    const uniforms = takesUniforms && 'uniforms' in rule ? rule.uniforms : [];
    return [demand, { graceSeconds, severity, uniforms }];
  });
}

function strictest(a: Terms, b: Terms): Terms {
  const isGraver = SEVERITIES.indexOf(a.severity) > SEVERITIES.indexOf(b.severity);
  return {
    graceSeconds: Math.min(a.graceSeconds, b.graceSeconds),
    severity: isGraver ? a.severity : b.severity,
    uniforms: [...a.uniforms, ...b.uniforms],
  };
}

/** Each thing that a zone demands, once, on the strictest terms and with every uniform given. */
export function demandsOf({ rules }: Zone): Map<Demand, Terms> {
  const demands = new Map<Demand, Terms>();
  for (const [demand, terms] of rules.flatMap(demandsIn)) {
    const earlier = demands.get(demand);
    demands.set(demand, earlier ? strictest(earlier, terms) : terms);
  }
  return demands;
}

export function asksForClothes(zone: Zone): boolean {
  const demands = demandsOf(zone);
  return demands.has('workwear') || demands.has('supervisor');
}

/** `worn` if the person meets the demand. For a supervisor, that is if they are one. */
export function verdictOn(person: TrackedPerson, demand: Demand, terms: Terms): Verdict {
  const taught = terms.uniforms.map((name) =>
    Object.hasOwn(person.uniforms, name) ? (person.uniforms[name] ?? 'unknown') : 'unknown',
  );
  switch (demand) {
    case 'no_entry':
      return 'missing';
    case 'supervisor':
      return anyOf([person.verdicts.armband, ...taught]);
    case 'workwear':
      return taught.length > 0 ? anyOf(taught) : person.verdicts.workwear;
    default:
      return person.verdicts[demand];
  }
}

/** How someone fares on each thing that is demanded where they stand. */
export type Checks = Partial<Record<Demand, Verdict>>;

export interface CheckedPerson extends TrackedPerson {
  checks: Checks;
}

/** Where two zones demand the same thing, the worse verdict stands. */
export function checksOf(person: TrackedPerson, zones: Zone[]): Checks {
  const checks: Checks = {};
  for (const [demand, terms] of zones.flatMap((zone) => [...demandsOf(zone)])) {
    const verdict = verdictOn(person, demand, terms);
    checks[demand] = checks[demand] === 'missing' || verdict === 'worn' ? checks[demand] : verdict;
    checks[demand] ??= verdict;
  }
  return checks;
}

/** A person's checks in one verdict and a few words, for drawing beside their box. */
export function summarise({ box, checks }: { box: Box; checks: Checks }): {
  verdict: Verdict;
  label: string;
} {
  // Not being a supervisor is no fault of anyone's.
  const { supervisor, ...own } = checks;
  const demands = Object.keys(own) as Demand[];
  const having = (verdict: Verdict) => demands.filter((demand) => checks[demand] === verdict);
  const worded = (verdict: Verdict, words: string[]) => {
    const label = [...(supervisor === 'worn' ? ['supervisor'] : []), ...words].join(', ');
    return { verdict, label: capitalised(label) };
  };
  const faults = having('missing').map((one) => KIND_NAMES[KIND_OF_DEMAND[one]].toLowerCase());
  if (faults.length > 0) {
    return worded('missing', faults);
  }
  if (Object.values(checks).every((verdict) => verdict === 'unknown')) {
    const isAsked = demands.length > 0 || supervisor;
    return worded('unknown', [isAsked ? (isTooSmall(box) ? 'too far' : 'unknown') : 'no rules']);
  }
  if (having('unknown').length > 0) {
    return worded('unknown', [`unknown ${having('unknown').join(', ')}`]);
  }
  return worded('worn', supervisor === 'worn' ? [] : ['OK']);
}

/** Each is light enough to carry black text. */
export const VERDICT_COLOURS: Record<Verdict, string> = {
  worn: '#4ade80',
  missing: '#ff6b5e',
  unknown: '#cbd5e1',
};
