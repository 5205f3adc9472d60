/** Labelled form controls, on the browser's own elements. */
import { Info } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import './controls.css';

interface Control<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

interface Choice<Value> extends Control<Value> {
  options: readonly (readonly [value: Value, label: string])[];
}

export function Slider(
  props: Control<number> & { min?: number; max: number; text?: string },
): ReactNode {
  const { label, value, onChange, min = 0, max, text = String(value) } = props;
  const id = useId();
  return (
    <div className="field">
      <div className="caption">
        <label htmlFor={id}>{label}</label>
        <span aria-hidden>{text}</span>
      </div>
      <input
        id={id}
        type="range"
        min={min}
        max={max}
        value={value}
        aria-valuetext={text}
        onChange={({ target }) => onChange(target.valueAsNumber)}
      />
    </div>
  );
}

export function Select<Value>({ label, value, onChange, options }: Choice<Value>): ReactNode {
  const id = useId();
  return (
    <div className="field inline">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        value={String(value)}
        onChange={({ target }) => onChange(options[target.selectedIndex]![0])}
      >
        {options.map(([option, text]) => (
          <option key={String(option)} value={String(option)}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Segments<Value>({ label, value, onChange, options }: Choice<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={String(option)}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {text}
        </label>
      ))}
    </fieldset>
  );
}

export function Switch({ label, value, onChange }: Control<boolean>): ReactNode {
  return (
    <label className="switch">
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Notices({ texts }: { texts: (string | undefined)[] }): ReactNode {
  return [...new Set(texts)].map(
    (text) =>
      text && (
        <p key={text} className="notice">
          <Info size={15} /> {text}
        </p>
      ),
  );
}

export function Failure(props: { text: string | undefined; onRetry?: () => unknown }): ReactNode {
  const { text, onRetry } = props;
  return (
    text && (
      <div className="stack">
        <p className="danger" role="alert">
          {text}
        </p>
        {onRetry && <button onClick={onRetry}>Try again</button>}
      </div>
    )
  );
}
