import { Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { tell } from '../../state/messages.ts';
import { prefer, usePreferences } from '../../state/preferences.ts';
import { lookOf, sameLook, type Look } from '../../state/workspace/choices.ts';
import { PRESETS, type Preset } from '../../state/workspace/presets.ts';
import { choose, viewedPhoto } from '../../state/workspace/store.ts';
import { Select } from '../parts/controls.tsx';

const focus = (input: HTMLInputElement | null): void => input?.focus();

const forget = (name: string): void =>
  prefer(({ presets }) => ({ presets: presets.filter((preset) => preset.name !== name) }));

function apply({ name, look }: Preset): void {
  choose(look);
  if (viewedPhoto()!.choices.model !== look.model)
    tell(`The model of "${name}" is not in this browser, so the default takes its place.`);
}

/** Returns whether it was stored. */
function store(name: string, look: Look): boolean {
  const isNamed = (preset: Preset): boolean => preset.name === name;
  if (PRESETS.some(isNamed)) tell(`"${name}" is built in. Choose another name.`, 'error');
  else if (!usePreferences.getState().presets.some(isNamed) || confirm(`Replace "${name}"?`)) {
    prefer(({ presets }) => ({
      presets: [...presets.filter((preset) => !isNamed(preset)), { name, look: lookOf(look) }],
    }));
    return true;
  }
  return false;
}

/** The built-in presets keep Best, if that is chosen. */
export function Presets({ look, best }: { look: Look; best: boolean }): ReactNode {
  const own = usePreferences((state) => state.presets);
  const [naming, setNaming] = useState(false);
  const [picked, setPicked] = useState<string>();
  const kept = best ? { model: look.model } : {};
  const all = [
    ...PRESETS.map((preset) => ({ ...preset, look: { ...preset.look, ...kept } })),
    ...own,
  ];
  const matching = all.filter((preset) => sameLook(preset.look, look));
  const current = matching.find(({ name }) => name === picked) ?? matching[0];
  if (naming)
    return (
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          const name = String(new FormData(event.currentTarget).get('name')).trim();
          setNaming(!store(name, look));
        }}
      >
        <input
          className="grow"
          type="text"
          name="name"
          aria-label="Preset's name"
          required
          pattern=".*\S.*"
          maxLength={40}
          ref={focus}
        />
        <button>Save</button>
        <button type="button" onClick={() => setNaming(false)}>
          Back
        </button>
      </form>
    );
  return (
    <div className="row">
      <div className="grow">
        <Select
          label="Preset"
          value={current?.name ?? ''}
          options={[
            ...(current ? [] : [['', 'Custom'] as const]),
            ...all.map(({ name }) => [name, name] as const),
          ]}
          onChange={(name) => {
            setPicked(name);
            apply(all.find((preset) => preset.name === name)!);
          }}
        />
      </div>
      {!current && (
        <button
          aria-label="Save as a preset"
          title="Save as a preset"
          onClick={() => setNaming(true)}
        >
          <Plus size={16} />
        </button>
      )}
      {current && own.includes(current) && (
        <button
          aria-label="Delete this preset"
          title="Delete this preset"
          onClick={() => forget(current.name)}
        >
          <Trash2 size={16} />
        </button>
      )}
    </div>
  );
}
