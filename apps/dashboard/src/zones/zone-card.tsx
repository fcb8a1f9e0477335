import { MAX_NAME_LENGTH } from '@banksman/domain';
import { Trash2 } from 'lucide-react';
import { IconButton } from '../parts/buttons.tsx';
import { type Draft, inWords, PURPOSES, type Purpose } from './draft.ts';
import { RuleFields } from './rule-fields.tsx';

const EXPLANATIONS = {
  ignore: 'People who stand here raise nothing, whatever other zones demand.',
  mask: 'Blacked out in everything analysed, shown or exported, earlier footage too.',
};

interface Props {
  draft: Draft;
  isOpen: boolean;
  onOpen(): void;
  onChange(draft: Draft): void;
  onRemove(): void;
}

export function ZoneCard({ draft, isOpen, onOpen, onChange, onRemove }: Props) {
  const { name, purpose, choices } = draft;
  if (!isOpen) {
    return (
      <button type="button" className="panel zone-card" onClick={onOpen}>
        <strong>{name}</strong>
        <small>{inWords([draft]) || 'No rules yet'}</small>
      </button>
    );
  }
  return (
    <section className="panel zone-card" aria-label={name} data-open>
      <div className="row">
        <input
          aria-label="Zone name"
          required
          maxLength={MAX_NAME_LENGTH}
          value={name}
          onChange={({ target }) => onChange({ ...draft, name: target.value })}
        />
        <select
          aria-label="Purpose"
          value={purpose}
          onChange={({ target }) => onChange({ ...draft, purpose: target.value as Purpose })}
        >
          {Object.entries(PURPOSES).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={onRemove} />
      </div>
      {purpose === 'rules' ? (
        <div>
          <RuleFields
            choices={choices}
            onChange={(next) => onChange({ ...draft, choices: next })}
          />
        </div>
      ) : (
        <small>{EXPLANATIONS[purpose]}</small>
      )}
    </section>
  );
}
