//! Values addressed by small reusable indexes.

pub(crate) struct Slab<T> {
    slots: Vec<Option<T>>,
    vacant: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), vacant: Vec::new() }
    }
}

impl<T> Slab<T> {
    /// The index that the next `insert` returns.
    pub fn next_index(&self) -> u32 {
        self.vacant.last().copied().unwrap_or(self.slots.len() as u32)
    }

    pub fn insert(&mut self, value: T) -> u32 {
        let index = self.next_index();
        match self.vacant.pop() {
            Some(_) => self.slots[index as usize] = Some(value),
            None => self.slots.push(Some(value)),
        }
        index
    }

    pub fn get(&self, index: u32) -> Option<&T> {
        self.slots.get(index as usize)?.as_ref()
    }

    pub fn remove(&mut self, index: u32) -> Option<T> {
        let value = self.slots.get_mut(index as usize)?.take()?;
        self.vacant.push(index);
        Some(value)
    }

    pub fn is_empty(&self) -> bool {
        self.slots.len() == self.vacant.len()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().flatten()
    }
}
