//! The open documents of one kind, one of which is shown.

use crate::documents::{AnyDocument, Content, Document};

pub struct Tabs<C: Content> {
    documents: Vec<Document<C>>,
    current: usize,
}

impl<C: Content> Default for Tabs<C> {
    fn default() -> Self {
        Self { documents: Vec::new(), current: 0 }
    }
}

impl<C: Content> Tabs<C> {
    pub fn all(&self) -> &[Document<C>] {
        &self.documents
    }

    pub fn all_mut(&mut self) -> &mut [Document<C>] {
        &mut self.documents
    }

    pub fn current(&self) -> Option<&Document<C>> {
        self.documents.get(self.current)
    }

    pub fn current_mut(&mut self) -> Option<&mut Document<C>> {
        self.documents.get_mut(self.current)
    }

    /// The current document, and the others.
    pub fn split_current(&mut self) -> Option<(&mut Document<C>, impl Iterator<Item = &Document<C>>)> {
        let (before, rest) = self.documents.split_at_mut(self.current);
        let (current, after) = rest.split_first_mut()?;
        Some((current, before.iter().chain(&*after)))
    }

    pub fn get(&self, path: &str) -> Option<&Document<C>> {
        self.documents.iter().find(|document| *document.path() == path)
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Document<C>> {
        self.documents.iter_mut().find(|document| *document.path() == path)
    }

    /// Makes the document at `path` the current one. If it is not open, `open` makes it.
    pub fn show(&mut self, path: &str, open: impl FnOnce() -> Document<C>) -> &mut Document<C> {
        self.current = self.documents.iter().position(|document| *document.path() == path).unwrap_or_else(|| {
            self.documents.push(open());
            self.documents.len() - 1
        });
        &mut self.documents[self.current]
    }

    /// If the document was the current one, its neighbour takes over.
    pub fn close(&mut self, path: &str) {
        let Some(index) = self.documents.iter().position(|document| *document.path() == path) else { return };
        self.documents.remove(index);
        if index < self.current || self.current == self.documents.len() {
            self.current = self.current.saturating_sub(1);
        }
    }

    pub fn as_any(&self) -> impl Iterator<Item = &dyn AnyDocument> {
        self.documents.iter().map(|document| document as &dyn AnyDocument)
    }

    pub fn as_any_mut(&mut self) -> impl Iterator<Item = &mut dyn AnyDocument> {
        self.documents.iter_mut().map(|document| document as &mut dyn AnyDocument)
    }
}
