import { ITEMS, LABELS, UserError } from '@banksman/domain';
import { CLASSES } from './labelled-set.ts';

/** `head` and `hat` are left out: sets disagree on what they mean. */
const SPELLINGS = {
  person: /^(persons?|people|pedestrians?|workers?|humans?)$/,
  helmet: /^(safety)?(helmet|hardhat)s?$/,
  vest: /^((safety|reflective|hivi[sz]|highvis(ibility)?)?vests?|hivi[sz]|(safety|reflective)jacket)$/,
  workwear: /^(workwear|workclothes|uniforms?|overalls?|coveralls?)$/,
  armband: /^(red)?armbands?$/,
};
const NONE = 'none';

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

function usualClass(name: string): string | undefined {
  const [, lacking, thing = ''] = /^(?:(without|wrong|non?)|with)?(.*)$/.exec(plain(name)) ?? [];
  const [known] = Object.entries(SPELLINGS).find(([, spelling]) => spelling.test(thing)) ?? [];
  const item = ITEMS.find((one) => one === known);
  return lacking ? item && LABELS[item].missing : known;
}

/**
 * Each of a set's class names as one of ours, by the user's `NAME=CLASS` pairs and then by its
 * spelling. It is null if the user wants it left out, and absent if it is not known.
 */
export function mapClasses(names: string[], pairs: string[]): Map<string, string | null> {
  const map = new Map<string, string | null>();
  for (const name of names) {
    const usual = usualClass(name);
    if (usual) {
      map.set(name, usual);
    }
  }
  for (const pair of pairs) {
    const [, from = '', to = ''] = /^(.+)=(.+)$/.exec(pair) ?? [];
    const target = plain(to) === NONE ? null : usualClass(to);
    if (target === undefined) {
      throw new UserError(
        `--class ${pair}: give NAME=CLASS, with one of ${CLASSES.join(', ')} or ${NONE}.`,
      );
    }
    const meant = names.filter((name) => plain(name) === plain(from));
    if (meant.length === 0) {
      throw new UserError(`--class ${pair}: the set's classes are ${names.join(', ')}.`);
    }
    for (const name of meant) {
      map.set(name, target);
    }
  }
  return map;
}
