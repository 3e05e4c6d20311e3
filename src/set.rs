//! Many selectors under keys.

use crate::index::{Filing, MemberId, Search, Set, write_filing};
use crate::message::{JsonEvent, Lister, Loaded, Message};
use crate::room::unlimited;
use crate::scan::JsonError;
use crate::scratch::with_scratch;
use crate::selector::Selector;
use std::borrow::Borrow;
use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

/// Many selectors under keys, matched through an index, so that a message runs only those that could take it.
///
/// It is `Send` and `Sync` if its keys are, and any number of threads can match at once.
///
/// ```
/// use message_selector::{Selector, SelectorSet};
///
/// let mut routes = SelectorSet::new();
/// routes.insert("europe", &Selector::jms("region = 'EU'")?);
/// routes.insert("america", &Selector::jms("region = 'US'")?);
/// routes.insert("audit", &Selector::jms("")?);
///
/// assert_eq!(routes.matches(&[("region", "EU")]), [&"europe", &"audit"]);
/// assert_eq!(routes.first(&[("region", "US")]), Some(&"america"));
/// # Ok::<(), message_selector::Error>(())
/// ```
pub struct SelectorSet<K> {
    set: Set,
    members: HashMap<K, MemberId>,
    keys: HashMap<MemberId, K>,
}

thread_local! {
    static SCRATCH: Cell<(Lister, Search)> = Cell::default();
}

impl<K> SelectorSet<K> {
    /// An empty set.
    pub fn new() -> Self {
        Self { set: Set::default(), members: HashMap::new(), keys: HashMap::new() }
    }

    /// How many selectors it has.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The keys of all the selectors that match, in the order that they were added.
    pub fn matches(&self, message: &(impl Message + ?Sized)) -> Vec<&K> {
        self.search(&message, false)
    }

    /// The key of the earliest added selector that matches: a content-based router.
    pub fn first(&self, message: &(impl Message + ?Sized)) -> Option<&K> {
        self.search(&message, true).pop()
    }

    /// As [`Self::matches`], for one JSON object in UTF-8, which is checked and matched in one pass.
    pub fn matches_json(&self, json: &[u8]) -> Result<Vec<&K>, JsonError> {
        with_scratch(&SCRATCH, |(lister, search)| {
            Ok(self.keys_for(&lister.try_load(&self.set.columns, &JsonEvent::unchecked(json))?, search, false))
        })
    }

    fn search(&self, message: &dyn Message, only_earliest: bool) -> Vec<&K> {
        with_scratch(&SCRATCH, |(lister, search)| {
            self.keys_for(&lister.load(&self.set.columns, message), search, only_earliest)
        })
    }

    fn keys_for(&self, values: &Loaded, search: &mut Search, only_earliest: bool) -> Vec<&K> {
        let find = if only_earliest { Set::first } else { Set::search };
        let found = unlimited(|room| find(&self.set, values, search, room));
        found.iter().map(|id| self.keys.get(id).expect("every member has a key")).collect()
    }
}

impl<K: Clone + Eq + Hash> SelectorSet<K> {
    /// Adds a selector, or replaces the one under `key`, which keeps its place in the order. Gives whether the key
    /// is new.
    pub fn insert(&mut self, key: K, selector: &Selector) -> bool {
        let words = write_filing(&selector.parsed().condition, None);
        let old = self.members.get(&key).copied();
        let id = unlimited(|room| self.set.add(Filing::read(&words), old, room));
        if let Some(old) = old {
            self.set.remove(old);
            self.keys.remove(&old);
        }
        self.set.columns.forget_changes();
        self.keys.insert(id, key.clone());
        self.members.insert(key, id).is_none()
    }

    /// Removes the selector under `key`, and gives whether there was one.
    pub fn remove<Q: Eq + Hash + ?Sized>(&mut self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        let Some(id) = self.members.remove(key) else { return false };
        self.keys.remove(&id);
        self.set.remove(id);
        self.set.columns.forget_changes();
        true
    }

    /// Whether it has a selector under `key`.
    pub fn contains_key<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.members.contains_key(key)
    }
}

impl<K> Default for SelectorSet<K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Clone + Eq + Hash, S: Borrow<Selector>> FromIterator<(K, S)> for SelectorSet<K> {
    fn from_iter<I: IntoIterator<Item = (K, S)>>(entries: I) -> Self {
        let mut set = Self::new();
        for (key, selector) in entries {
            set.insert(key, selector.borrow());
        }
        set
    }
}

impl<K> fmt::Debug for SelectorSet<K> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("SelectorSet").field("len", &self.len()).finish_non_exhaustive()
    }
}
