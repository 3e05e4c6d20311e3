//! Interval trees: which of many ranges hold a point.
//!
//! Each is an AVL tree ordered by `(low, high)`, whose nodes know the highest end below them. It is balanced by
//! rule and not by chance, so no order of insertion can make it deep.

use crate::collections::{Id, Slab, id_type};
use crate::room::{Fits, Room};

id_type!(pub NodeId);

const NONE: NodeId = NodeId::NONE;

/// The ends of a range, both included.
pub type Range = (u64, u64);

#[derive(Default)]
struct Node<V> {
    range: Range,
    /// The highest end in this subtree.
    highest: u64,
    left: NodeId,
    right: NodeId,
    height: u32,
    value: V,
}

/// The nodes of many trees. A tree is known by its root, or [`NONE`].
#[derive(Default)]
pub struct Intervals<V>(Slab<NodeId, Node<V>>);

impl<V: Copy + Default> Intervals<V> {
    /// Makes sure that the next `insert` allocates nothing.
    pub fn make_room(&mut self, room: &mut dyn Room) -> Fits {
        self.0.make_room(room)
    }

    /// The value under exactly this range.
    pub fn get(&self, mut at: NodeId, range: Range) -> Option<V> {
        while at != NONE && self.0[at].range != range {
            at = self.child(at, range > self.0[at].range);
        }
        (at != NONE).then(|| self.0[at].value)
    }

    /// Adds a range or changes its value, and gives the new root.
    pub fn insert(&mut self, root: NodeId, range: Range, value: V) -> NodeId {
        if root == NONE {
            return self.0.insert(Node { range, highest: range.1, left: NONE, right: NONE, height: 1, value });
        }
        if range == self.0[root].range {
            self.0[root].value = value;
            return root;
        }
        let right = range > self.0[root].range;
        let child = self.insert(self.child(root, right), range, value);
        self.attach(root, right, child);
        self.balance(root)
    }

    /// Removes a range, and gives the new root.
    pub fn remove(&mut self, root: NodeId, mut range: Range) -> NodeId {
        if root == NONE {
            return NONE;
        }
        let Node { range: here, left, right, .. } = self.0[root];
        if range == here {
            if left == NONE || right == NONE {
                self.0.remove(root);
                return left.min(right);
            }
            let mut next = right;
            while self.0[next].left != NONE {
                next = self.0[next].left;
            }
            range = self.0[next].range;
            (self.0[root].range, self.0[root].value) = (range, self.0[next].value);
        }
        let child = self.remove(self.child(root, range > here), range);
        self.attach(root, range > here, child);
        self.balance(root)
    }

    /// Reports the value of each range that holds `point`.
    pub fn stab(&self, mut at: NodeId, point: u64, found: &mut impl FnMut(V)) {
        while at != NONE && self.0[at].highest >= point {
            let Node { range: (low, high), left, right, value, .. } = self.0[at];
            if low > point {
                at = left;
                continue;
            }
            self.stab(left, point, found);
            if high >= point {
                found(value);
            }
            at = right;
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    pub fn count(&self) -> usize {
        self.0.count()
    }

    fn child(&self, at: NodeId, right: bool) -> NodeId {
        if right { self.0[at].right } else { self.0[at].left }
    }

    /// A subtree's height and highest end.
    fn summary(&self, at: NodeId) -> (u32, u64) {
        if at == NONE { (0, 0) } else { (self.0[at].height, self.0[at].highest) }
    }

    #[inline(never)]
    fn attach(&mut self, at: NodeId, right: bool, child: NodeId) {
        *(if right { &mut self.0[at].right } else { &mut self.0[at].left }) = child;
        let (left, right) = (self.summary(self.0[at].left), self.summary(self.0[at].right));
        let node = &mut self.0[at];
        node.height = 1 + left.0.max(right.0);
        node.highest = node.range.1.max(left.1).max(right.1);
    }

    /// How much taller the right side is.
    #[inline(never)]
    fn tilt(&self, at: NodeId) -> i32 {
        self.summary(self.0[at].right).0 as i32 - self.summary(self.0[at].left).0 as i32
    }

    /// Raises one child into its parent's place.
    #[inline(never)]
    fn rotate(&mut self, at: NodeId, right: bool) -> NodeId {
        let child = self.child(at, right);
        self.attach(at, right, self.child(child, !right));
        self.attach(child, !right, at);
        child
    }

    fn balance(&mut self, at: NodeId) -> NodeId {
        let tilt = self.tilt(at);
        if tilt.abs() < 2 {
            return at;
        }
        let right = tilt > 0;
        let child = self.child(at, right);
        if self.tilt(child) * tilt < 0 {
            let raised = self.rotate(child, !right);
            self.attach(at, right, raised);
        }
        self.rotate(at, right)
    }
}
