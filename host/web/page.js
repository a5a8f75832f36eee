// Plays the example that the address names (#cube), or views a file. ?seconds=2 stops an example at that time.
'use strict';

const MAX_FILE_BYTES = 256 << 20;
const element = (id) => document.getElementById(id);
const seconds = new URLSearchParams(location.search).get('seconds');
const scripts = new Map();
let latestRequest = 0;

/** Each program is a script that defines a function, which starts a copy of it. */
async function instantiate(name, settings) {
  if (!scripts.has(name)) {
    scripts.set(name, new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`${name}.js did not load`));
      document.head.append(Object.assign(document.createElement('script'), {src: `${name}.js`, onload, onerror}));
    }));
  }
  await scripts.get(name);
  return window[`midge_${name}`]({...settings, noInitialRun: true});
}

/** `prepare` gives the text to show under the program. If it throws, whatever was playing goes on. */
async function play(name, label, prepare) {
  const request = ++latestRequest;
  const canvas = document.createElement('canvas');
  const report = (cause) => element('problem').textContent = cause && `${label}: ${cause}`;
  const onStop = (cause) => {
    report(cause);
    canvas.dataset.stopped = '';
  };
  try {
    const program = await instantiate(name, {canvas, onStop, seconds: seconds === null ? undefined : Number(seconds)});
    const about = await prepare(program);
    if (request !== latestRequest) return;
    report('');
    element('about').textContent = about;
    for (const link of document.querySelectorAll('nav a')) link.ariaCurrent = link.hash === `#${name}` ? 'page' : null;
    element('stage').replaceChildren(canvas);
    program.callMain([]);
  } catch (error) {
    if (request === latestRequest) report(error.message);
  }
}

function playExample() {
  const name = location.hash.slice(1) || 'game';
  if (Object.hasOwn(EXAMPLES, name)) return play(name, name, () => EXAMPLES[name]);
  element('problem').textContent = `There is no example named ${name}.`;
}

function view(file) {
  return play('viewer', file.name, async (program) => {
    if (file.size > MAX_FILE_BYTES) throw new Error(`larger than ${MAX_FILE_BYTES >> 20} MB`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const address = program._roomForFile(bytes.length);
    program.HEAPU8.set(bytes, address);
    const cause = program.UTF8ToString(program._openFile());
    if (cause) throw new Error(cause);
    history.replaceState(null, '', '#');  // So that every example's link is a change.
    return `${file.name}: drag to turn it and scroll to zoom. A plays its next clip, and Space pauses.`;
  });
}

for (const name of Object.keys(EXAMPLES)) {
  element('open').before(Object.assign(document.createElement('a'), {href: `#${name}`, textContent: name}));
}
element('open').onclick = () => element('file').click();
element('file').onchange = ({target}) => {
  if (target.files.length) view(target.files[0]);
  target.value = '';
};
window.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add('dropping');
};
window.ondragleave = () => document.body.classList.remove('dropping');
window.ondrop = (event) => {
  event.preventDefault();
  window.ondragleave();
  const files = event.dataTransfer.files;
  if (files.length === 1) view(files[0]);
  else element('problem').textContent = 'Drop one .midge file.';
};
window.onhashchange = playExample;
playExample();
