// Choosing a file to open, or a folder or list of names, among this computer's folders.
import { computed, onMounted, ref, shallowRef } from "vue";
import { ask } from "../state/requests.js";
import { notify, openCatalog, refresh, store } from "../state/store.js";
import { sentence } from "../state/wording.js";
import { keepFocus } from "./dialogs.js";

const BUNDLED = { demo: "Demo bullets", guardian: "Chaos Guardian" };

export default {
  props: ["purpose"], // "open" or "names"
  emits: ["close"],
  setup(props) {
    const [element, box, typed, game] = [ref(), ref(), ref(""), ref("")];
    const [listing, refusal, working] = [shallowRef(null), ref(""), ref(false)];

    async function go(query, question = "choose") {
      working.value = true;
      const options = { for: props.purpose, from: listing.value?.folder ?? "", game: game.value };
      const answer = await ask(question, { view: store.view, query, options });
      if (answer.opened) await openCatalog(answer.opened);
      else if (answer.message) await refresh().then(() => notify(answer.message));
      else if (answer.folder) [listing.value, typed.value] = [answer, answer.folder];
      [refusal.value, working.value] = [sentence(answer.failed ?? ""), false];
      if (answer.opened || answer.message) element.value?.close();
      else box.value?.focus(); // the button that was pressed may be gone
    }

    async function openBundled(key) {
      await openCatalog(key);
      element.value.close();
    }

    onMounted(async () => {
      element.value.showModal();
      await go("");
      box.value?.select();
    });
    const title = computed(() => (props.purpose === "names" ? "Names" : "Open"));
    return { store, element, box, typed, game, listing, refusal, working, title, go, openBundled, keepFocus, BUNDLED };
  },
  template: `
    <dialog ref="element" class="opening" :aria-label="title" :aria-busy="working" @close="$emit('close')" @keydown.tab="keepFocus">
      <h2>{{ title }}</h2>
      <p class="dim" v-if="purpose === 'names'">Go to Smithbox's or Paramdex's folder, which names spells, items and bullets, or choose a Bullet.txt or Bullet.json.</p>
      <p class="dim" v-else>A game's archive, a Bullet.param, a CSV, a TOML of kinds, or Smithbox's folder. Edits to other files are kept.</p>
      <form class="path" @submit.prevent="go(typed)">
        <button type="button" class="icon" title="Up one folder" aria-label="Up one folder" :disabled="!listing || listing.isRoot" @click="go('..')"><i>arrow_upward</i></button>
        <input ref="box" v-model="typed" aria-label="Path" spellcheck="false" autocomplete="off" autofocus>
        <button class="primary">Go</button>
      </form>
      <div class="places">
        <div class="entries" v-if="purpose === 'open'">
          <h3 v-if="listing?.recent.length">Recent</h3>
          <button v-for="recent in listing?.recent" class="recent" :title="recent.path" @click="go(recent.path)">
            <span>{{ recent.name }} <b v-if="store.conditions.unsaved.includes(recent.path)" class="dot changed" title="Unsaved edits"></b></span>
            <small><bdi>{{ recent.path.slice(0, -recent.name.length) }}</bdi></small>
          </button>
          <h3>Built in</h3>
          <button v-for="(name, key) in BUNDLED" @click="openBundled(key)">{{ name }}</button>
        </div>
        <div class="entries folder" v-if="listing" :key="listing.folder">
          <button v-for="name in listing.folders" @click="go('./' + name)"><i aria-hidden="true">folder</i> {{ name }}</button>
          <button v-for="name in listing.files" @click="go('./' + name)"><i aria-hidden="true">description</i> {{ name }}</button>
          <p class="empty" v-if="!listing.folders.length && !listing.files.length">Nothing here can be opened.</p>
        </div>
      </div>
      <div class="offer" v-if="listing?.namesGames.length">
        <span :title="listing.namesGames.join(', ')">Smithbox or Paramdex is in this folder, with names for {{ listing.namesGames.length > 2 ? listing.namesGames.length + " games" : listing.namesGames.join(" and ") }}.</span>
        <button class="primary" @click="go('', 'folder')">Use its names</button>
      </div>
      <p v-if="refusal" class="error" role="alert">{{ refusal }}</p>
      <label class="offer" v-if="purpose === 'open' && (game || refusal.includes('--game'))">The game that it is from
        <select v-model="game"><option value="">Tell from the file</option><option v-for="(name, key) in listing?.games" :value="key">{{ name }}</option></select>
      </label>
      <q-linear-progress :style="{ visibility: working ? 'visible' : 'hidden' }" :indeterminate="working" />
      <button class="icon close" aria-label="Close" @click="element.close()"><i>close</i></button>
    </dialog>`,
};
