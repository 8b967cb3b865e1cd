// The page's script: the grid's filter, and the view of one component. It puts text into the page only as text nodes.

// These follow schemas/reports/report.schema.json.
/** @typedef {{start: number, end: number, lines: string[]}} Edit */
/** @typedef {{kind: string, name: string, file: string, listed: boolean, told: string, edits: Edit[]}} Built */
/** @typedef {{status: string, reason: string, mismatch: string, told: string}} Observed */
/** @typedef {{target: string, fate: string, source: number, line: number, built?: Built, observed?: Observed}} Result */
/** @typedef {{id: string, kind: string, name: string, results: Result[]}} Component */
/** @typedef {{target: string, used: number, limit: number, unit: string, overflow: string}} Budget */
/** @typedef {{name: string, components: Component[], budgets: Budget[], sources: {file: string, text: string}[]}} PluginEntry */
/** @typedef {{target: string, title: string, runnable: boolean, version: string}} ClientEntry */
/** @typedef {{target: string, severity: string, message: string}} Effect */
/** @typedef {{rule: string, severity: string, file: string, line: number, cause?: string, help?: string, effects: Effect[]}} Finding */
/** @typedef {{target: string, plugin: string, skill: string, name: string, status: string, detail: string}} Check */
/** @typedef {{clients: ClientEntry[], plugins: PluginEntry[], diagnostics: Finding[], checks: Check[]}} BuildReport */

/** A filter shows about this many components, and the rest on request, so that it stays quick among thousands. */
const ROWS_OPENED = 15;
/** How many unchanged lines show around a change or a finding. */
const CONTEXT = 6;
const FILTERS = ['q', 'show', 'kind', 'client'];
const LOSSES = ['degraded', 'dropped', 'unbuilt'];

const overview = byId('overview');
const article = byId('component');
const form = /** @type {HTMLFormElement} */ (byId('filters'));
const grid = /** @type {HTMLTableElement} */ (byId('grid'));
const report = await readReport();
const pageTitle = document.title;
/** The address of the grid as it was left, for the way back from a component. */
let gridAddress = '#plugins';
/** The component that was shown last, whose link gets the focus on the way back. */
let lastShown = '';

/** @returns {Promise<BuildReport>} */
function readReport() {
  const base64 = (byId('data').dataset.report ?? '').replaceAll('-', '+').replaceAll('_', '/');
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} href
 * @param {string} className
 * @param {...(Node | string)} children
 */
function link(href, className, ...children) {
  return Object.assign(element('a', className, ...children), { href });
}

/** @param {Component} component @param {string} client */
function addressOf(component, client) {
  return `#${new URLSearchParams({ component: component.id, client })}`;
}

/** @param {string} state */
function mark(state) {
  return element('span', `mark ${state}`, state === 'unbuilt' ? 'not built' : state);
}

/** @param {string} target */
function clientOf(target) {
  return /** @type {ClientEntry} */ (report.clients.find((client) => client.target === target));
}

// The grid.

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** Returns a test of whether a component passes the filters. */
function currentFilter() {
  const [query, show, kind, client] = FILTERS.map((name) => field(name).value);
  const words = query.toLowerCase().split(/\s+/);
  const fates = show === 'losses' ? LOSSES : [show];
  /** @param {Result} result */
  const wanted = (result) => (!client || result.target === client) && (!show || fates.includes(result.fate));
  return (/** @type {PluginEntry} */ plugin, /** @type {Component} */ component) => {
    const text = `${component.id} ${plugin.sources[component.results[0].source].file}`.toLowerCase();
    return (!kind || component.kind === kind) && component.results.some(wanted) && words.every((word) => text.includes(word));
  };
}

/** @param {Component} component */
function componentRow(component) {
  const only = field('client').value;
  const worst = component.results.find((result) => LOSSES.includes(result.fate)) ?? component.results[0];
  const name = link(addressOf(component, only || worst.target), '', component.name);
  name.dataset.component = component.id;
  const head = Object.assign(element('th', '', name, element('small', '', component.kind)), { scope: 'row' });
  const cells = report.clients.map(({ target }) => {
    const result = component.results.find((candidate) => candidate.target === target);
    const cell = element('td', 'dim', result ? link(addressOf(component, target), '', mark(result.fate)) : '–');
    if (result?.observed) {
      cell.append(element('small', '', `observed: ${result.observed.status}`));
    }
    cell.hidden = only !== '' && only !== target;
    return cell;
  });
  return element('tr', 'part', head, ...cells);
}

/** @param {HTMLTableSectionElement} body */
function openButton(body) {
  return /** @type {HTMLButtonElement} */ (body.querySelector('button'));
}

/** A row that stands for further components, and turns into them. @param {Component[]} components */
function moreRow(components) {
  const button = element('button', 'fold', `Show ${components.length} more`);
  const row = element('tr', 'more', element('td', '', button));
  button.addEventListener('click', () => {
    const rows = components.map(componentRow);
    row.replaceWith(...rows);
    rows[0].querySelector('a')?.focus();
  });
  return row;
}

/** Shows these components under a plugin's row, or closes it if there are none.
 * @param {HTMLTableSectionElement} body @param {Component[]} components */
function setRows(body, components) {
  while (body.rows.length > 1) {
    body.deleteRow(-1);
  }
  body.append(...components.slice(0, ROWS_OPENED).map(componentRow));
  if (components.length > ROWS_OPENED) {
    body.append(moreRow(components.slice(ROWS_OPENED)));
  }
  openButton(body).setAttribute('aria-expanded', String(components.length > 0));
}

/** Hides the other clients in the heading and the plugins' rows. A component's row hides its own. @param {string} only */
function showColumns(only) {
  if (grid.dataset.client === only) {
    return;
  }
  grid.dataset.client = only;
  for (const row of [grid.rows[0], ...[...grid.tBodies].map((body) => body.rows[0])]) {
    report.clients.forEach(({ target }, i) => {
      row.cells[i + 1].hidden = only !== '' && only !== target;
    });
  }
}

/** @param {string[]} opened the plugins that are open whatever the filter */
function applyFilter(opened) {
  const passes = currentFilter();
  const filtering = FILTERS.some((name) => name !== 'client' && field(name).value !== '');
  let found = 0;
  let total = 0;
  report.plugins.forEach((plugin, i) => {
    const body = grid.tBodies[i];
    const matches = plugin.components.filter((component) => passes(plugin, component));
    const open = opened.includes(plugin.name) || report.plugins.length === 1 || (filtering && found < ROWS_OPENED);
    body.hidden = filtering && matches.length === 0;
    setRows(body, open ? matches : []);
    found += matches.length;
    total += plugin.components.length;
  });
  showColumns(field('client').value);
  byId('matches').textContent = filtering ? `${found} of ${total} components match` : '';
}

/** Puts the filters and the open plugins into the address, so that the view can be linked to. */
function rememberGrid(/** @type {string[]} */ opened) {
  const query = new URLSearchParams(FILTERS.map((name) => [name, field(name).value]).filter(([, value]) => value));
  for (const name of opened) {
    query.append('open', name);
  }
  gridAddress = query.size > 0 ? `#plugins&${query}` : '#plugins';
  history.replaceState(null, '', gridAddress);
}

/** @param {number} i */
function togglePlugin(i) {
  const plugin = report.plugins[i];
  const passes = currentFilter();
  const opening = grid.tBodies[i].rows.length === 1;
  setRows(grid.tBodies[i], opening ? plugin.components.filter((component) => passes(plugin, component)) : []);
  const others = new URLSearchParams(gridAddress).getAll('open').filter((name) => name !== plugin.name);
  rememberGrid(opening ? [...others, plugin.name] : others);
}

// A component's source beside what a client gets.

/** @typedef {{number: number, text: string}} Line */
/** @typedef {{left?: Line, right?: Line, changed: boolean}} LinePair */

/** @param {string[]} lines @param {Edit[]} edits @returns {LinePair[]} */
function pairLines(lines, edits) {
  /** @type {LinePair[]} */
  const pairs = [];
  let next = 0;
  let builtLines = 0;
  for (const edit of [...edits, { start: lines.length, end: lines.length, lines: [] }]) {
    for (; next < edit.start; next++) {
      pairs.push({ left: { number: next + 1, text: lines[next] }, right: { number: ++builtLines, text: lines[next] }, changed: false });
    }
    for (let i = 0; i < Math.max(edit.end - edit.start, edit.lines.length); i++) {
      const left = next + i < edit.end ? { number: next + i + 1, text: lines[next + i] } : undefined;
      const right = i < edit.lines.length ? { number: ++builtLines, text: edit.lines[i] } : undefined;
      pairs.push({ left, right, changed: true });
    }
    next = edit.end;
  }
  return pairs;
}

/** Marks the words of a line that the other line lacks, if the two are alike enough for that to help.
 * @param {string} text @param {string} other @returns {(Node | string)[]} */
function markDifference(text, other) {
  const [mine, theirs] = [text, other].map((line) => line.split(/\b/));
  const shortest = Math.min(mine.length, theirs.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && mine[head] === theirs[head]) {
    head++;
  }
  while (head + tail < shortest && mine.at(-1 - tail) === theirs.at(-1 - tail)) {
    tail++;
  }
  if (head + tail <= shortest / 3) {
    return [text];
  }
  const end = mine.length - tail;
  return [mine.slice(0, head).join(''), element('mark', '', mine.slice(head, end).join('')), mine.slice(end).join('')];
}

/** @param {Line | undefined} line @param {Line | undefined} other @param {'' | 'removed' | 'added'} change */
function lineCell(line, other, change) {
  if (!line) {
    return element('div', '');
  }
  const sign = { '': '', removed: '−', added: '+' }[change];
  const text = change && other ? markDifference(line.text, other.text) : [line.text];
  return element('div', `line ${change}`, element('span', '', String(line.number)), element('span', '', sign), element('pre', '', ...text));
}

/** @param {Finding} finding @param {string} target @param {boolean} located whether to name the file and line */
function findingBox(finding, target, located) {
  const effect = finding.effects.find((candidate) => candidate.target === target);
  const severity = effect?.severity ?? finding.severity;
  const place = located ? `${finding.file}:${finding.line} ` : '';
  const box = element('div', `finding ${severity}`);
  box.append(
    element('p', '', element('b', `mark ${severity}`, severity), `${finding.cause} `, element('code', 'dim', place + finding.rule)),
  );
  if (effect?.message) {
    box.append(element('p', '', element('b', '', `In ${clientOf(target).title}:`), effect.message));
  }
  if (finding.help) {
    box.append(element('p', '', element('b', '', 'Help:'), finding.help));
  }
  return box;
}

/** A button that stands for unchanged lines, and turns into them. @param {LinePair[]} pairs */
function fold(pairs) {
  const button = element('button', 'fold', `Show ${pairs.length} unchanged lines`);
  button.addEventListener('click', () => {
    const lines = element('div', '');
    for (const pair of pairs) {
      lines.append(pairRow(pair));
    }
    lines.tabIndex = -1;
    button.replaceWith(lines);
    lines.focus({ preventScroll: true });
  });
  return button;
}

/** @param {LinePair} pair */
function pairRow({ left, right, changed }) {
  const cells = [lineCell(left, right, changed ? 'removed' : ''), lineCell(right, left, changed ? 'added' : '')];
  return element('div', changed ? 'pair' : 'pair same', ...cells);
}

/** @param {PluginEntry} plugin @param {Result} result @param {Finding[]} findings those in the source file */
function comparison(plugin, result, findings) {
  const source = plugin.sources[result.source];
  const lines = source.text.split('\n');
  const pairs = pairLines(lines, result.built?.edits ?? []);
  const findingsAt = pairs.map(({ left }) => findings.filter((finding) => Math.min(finding.line, lines.length) === left?.number));
  const notable = pairs.map((pair, i) => pair.changed || findingsAt[i].length > 0 || pair.left?.number === result.line);
  /** @param {string} heading @param {string} file */
  const head = (heading, file) => element('div', '', element('h3', '', heading), element('code', 'dim', file));
  const heads = [head('Source', source.file), head(`${clientOf(result.target).title} gets`, result.built?.file ?? '')];
  const panel = element('div', result.built ? 'panel diff' : 'panel diff single', element('div', 'pair heads', ...heads));
  /** @type {LinePair[]} */
  let quiet = [];
  const flush = () => {
    panel.append(...(quiet.length > CONTEXT ? [fold(quiet)] : quiet.map(pairRow)));
    quiet = [];
  };
  pairs.forEach((pair, i) => {
    if (!notable.slice(Math.max(i - CONTEXT, 0), i + CONTEXT + 1).includes(true)) {
      quiet.push(pair);
      return;
    }
    flush();
    panel.append(pairRow(pair), ...findingsAt[i].map((finding) => findingBox(finding, result.target, false)));
  });
  flush();
  return panel;
}

// The view of one component.

/** @param {string} heading @param {HTMLElement} tag @param {...(Node | string)} children */
function fact(heading, tag, ...children) {
  return element('div', 'panel fact', element('h3', '', `${heading} `, tag), ...children);
}

/** @param {ClientEntry} client */
function predictedTag(client) {
  return client.runnable ? element('b', 'tag', 'Predicted') : element('b', 'tag unrun', 'Not run');
}

/** @param {Component} component @param {Result} result */
function toldFact(component, { built, target, fate }) {
  const tag = predictedTag(clientOf(target));
  if (fate === 'unbuilt') {
    const why = element('p', '', 'Nothing, since ', link('#problems', '', 'a problem'), ' keeps the plugin from being built.');
    return fact('What the model is told', tag, why);
  }
  if (!built?.listed) {
    const why = fate === 'dropped' ? 'Nothing: this client does not get it.' : `The ${component.kind} has no entry in the model's listing.`;
    return fact('What the model is told', tag, element('p', 'dim', why));
  }
  return fact('What the model is told', tag, element('p', 'dim', `As the ${built.kind} ${built.name}:`), element('pre', '', built.told));
}

/** @param {Budget} budget */
function budgetFact({ target, used, limit, unit, overflow }) {
  const over = used > limit;
  const fill = element('i', over ? 'dropped' : 'kept');
  fill.style.width = `${Math.min((100 * used) / limit, 100)}%`;
  const figures = `The plugin takes ${used.toLocaleString('en')} of ${limit.toLocaleString('en')} ${unit}.`;
  const outcome = `${over ? 'That is over the limit, so' : 'Past the limit,'} ${overflow}.`;
  const parts = [element('p', '', figures), element('div', 'bar', fill), element('p', over ? 'dropped' : 'dim', outcome)];
  return fact('Listing budget', predictedTag(clientOf(target)), ...parts);
}

/** @param {PluginEntry} plugin @param {Component} component @param {Result} result */
function observedFacts(plugin, component, { observed, target }) {
  const lines = [];
  if (observed) {
    lines.push(element('p', '', mark(observed.status), ` ${observed.reason}`));
    if (observed.mismatch) {
      lines.push(element('p', 'dropped', `The prediction was wrong: ${observed.mismatch}`));
    }
    if (observed.told) {
      lines.push(element('pre', '', observed.told));
    }
  }
  for (const check of report.checks) {
    if (check.target === target && check.plugin === plugin.name && check.skill === component.name) {
      lines.push(element('p', '', mark(check.status), ` ${check.name} `, element('small', '', check.detail)));
    }
  }
  const { title, version } = clientOf(target);
  return lines.length > 0 ? [fact(`In ${title} ${version}`, element('b', 'tag seen', 'Observed'), ...lines)] : [];
}

/** @param {PluginEntry} plugin @param {Component} component @param {string | null} target */
function showComponent(plugin, component, target) {
  const result = component.results.find((candidate) => candidate.target === target) ?? component.results[0];
  const file = plugin.sources[result.source].file;
  const tabs = component.results.map((other) => {
    const tab = link(addressOf(component, other.target), 'panel', clientOf(other.target).title, mark(other.fate));
    tab.ariaCurrent = other === result ? 'page' : null;
    return tab;
  });
  const findings = report.diagnostics.filter(
    ({ effects, severity }) => severity === 'error' || effects.length === 0 || effects.some((effect) => effect.target === result.target),
  );
  const folder = file.slice(0, file.lastIndexOf('/') + 1);
  const inFile = findings.filter((finding) => finding.file === file);
  const beside = findings.filter((finding) => component.kind === 'skill' && finding.file !== file && finding.file.startsWith(folder));
  const budgets = plugin.budgets.filter((budget) => budget.target === result.target);
  const facts = [toldFact(component, result), ...budgets.map(budgetFact), ...observedFacts(plugin, component, result)];
  const heading = Object.assign(element('h1', '', component.name), { tabIndex: -1 });
  const verdict = result.built?.edits.length === 0 ? 'no difference' : '';
  article.replaceChildren(
    element('p', 'crumb dim', link(gridAddress, '', 'All plugins'), ` / ${plugin.name} / ${component.kind}`),
    heading,
    Object.assign(element('nav', 'tabs', ...tabs), { ariaLabel: 'Clients' }),
    element('div', 'facts', ...facts),
    element('section', '', element('h2', '', 'The file', element('small', '', verdict)), comparison(plugin, result, inFile)),
  );
  if (beside.length > 0) {
    const boxes = beside.map((finding) => findingBox(finding, result.target, true));
    article.append(element('section', '', element('h2', '', "In the skill's other files"), element('div', 'panel', ...boxes)));
  }
  document.title = `${component.name} · ${pageTitle}`;
  if (lastShown === component.id) {
    tabs[component.results.indexOf(result)].focus({ preventScroll: true });
  } else {
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  lastShown = component.id;
}

// Addresses.

/** @param {URLSearchParams} query */
function showOverview(query) {
  const [section] = query.keys();
  for (const name of FILTERS) {
    field(name).value = query.get(name) ?? '';
  }
  applyFilter(query.getAll('open'));
  gridAddress = section === 'plugins' ? location.hash : '#plugins';
  document.title = pageTitle;
  document.getElementById(section ?? '')?.scrollIntoView();
  if (section === 'plugins') {
    [...grid.querySelectorAll('a')].find((candidate) => candidate.dataset.component === lastShown)?.focus();
  }
  lastShown = '';
}

function route() {
  const query = new URLSearchParams(location.hash.slice(1));
  /** @param {Component} component */
  const isAsked = (component) => component.id === query.get('component');
  const plugin = report.plugins.find((candidate) => candidate.components.some(isAsked));
  const component = plugin?.components.find(isAsked);
  overview.hidden = component !== undefined;
  article.hidden = component === undefined;
  if (plugin && component) {
    showComponent(plugin, component, query.get('client'));
  } else {
    showOverview(query);
  }
}

form.addEventListener('submit', (event) => event.preventDefault());
form.addEventListener('input', () => {
  applyFilter([]);
  rememberGrid([]);
});
[...grid.tBodies].forEach((body, i) => {
  openButton(body).addEventListener('click', () => togglePlugin(i));
});
addEventListener('hashchange', route);
form.hidden = false;
route();
