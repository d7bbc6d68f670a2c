import { findModel, type CatalogueModel } from '../../models/catalogue.ts';
import { formatBytes } from '../format.ts';

export interface ModelChoice {
  id: string;
  /** For a menu: the name, and the size where it is known. */
  label: string;
  /** What choosing it will cost. */
  notice: string;
}

export function describeModel(id: string): ModelChoice {
  const listed = findModel(id);
  if (!listed)
    return { id, label: id, notice: 'Run downloads this model once. Its size shows as it starts.' };
  const size = `${listed.runtime === 'web-llm' ? 'about ' : ''}${formatBytes(listed.downloadBytes)}`;
  return {
    id,
    label: `${listed.label} · ${size}`,
    notice: `Run downloads ${listed.label} (${size}), unless this browser has it already.`,
  };
}

/** The device's models, after the one that was asked for if it is none of them. */
export function listChoices(offered: CatalogueModel[], requested: string | undefined): ModelChoice[] {
  const ids = offered.map(({ id }) => id);
  return (requested && !ids.includes(requested) ? [requested, ...ids] : ids).map(describeModel);
}

/** What to offer when `failed` cannot be had. Never more than the default's download, and never in a circle. */
export function fallbackFor(offered: CatalogueModel[], failed: string | undefined): ModelChoice | undefined {
  const modest = offered.filter(({ downloadBytes }) => downloadBytes <= offered[0].downloadBytes);
  const next = modest.at(modest.findIndex(({ id }) => id === failed) + 1);
  return next && describeModel(next.id);
}
