import { MIN_EXAMPLES, type Uniform } from '@banksman/domain';
import { CircleCheck, CircleDashed, TriangleAlert } from 'lucide-react';

/** Below this, a uniform raises too many false alerts to be left as it is. */
const GOOD_ACCURACY = 0.95;

function standingOf({ ready, accuracy }: Uniform) {
  if (!ready) {
    return { Icon: CircleDashed, text: `Needs ${MIN_EXAMPLES} of ours and ${MIN_EXAMPLES} others` };
  }
  if (accuracy === null) {
    return { Icon: TriangleAlert, text: 'Ready, but untested: mark more different people' };
  }
  const right = `Ready: ${Math.floor(100 * accuracy)}% right when cross-validated`;
  return accuracy >= GOOD_ACCURACY
    ? { Icon: CircleCheck, text: right }
    : { Icon: TriangleAlert, text: `${right}. Mark the least sure to improve it` };
}

/** How far a uniform's teaching has come. */
export function Progress({ uniform }: { uniform: Uniform }) {
  const { ours, not_ours, worn_wrongly } = uniform.marked;
  const { Icon, text } = standingOf(uniform);
  return (
    <span className="progress">
      <span className={Icon === TriangleAlert ? 'caution' : undefined}>
        <Icon size={16} /> {text}
      </span>
      <small>
        {ours} ours · {not_ours} not ours · {worn_wrongly} worn wrongly
      </small>
    </span>
  );
}
