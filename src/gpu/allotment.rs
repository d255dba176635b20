//! The cards that `CUDA_VISIBLE_DEVICES` gives this process.
//!
//! Batch systems hand out GPUs through that variable, but only CUDA reads it. Vulkan and Direct3D list every card.

use std::sync::LazyLock;

use super::capabilities::Capabilities;
use crate::warning::{Code, Warning};

const VARIABLE: &str = "CUDA_VISIBLE_DEVICES";

/// One entry of the variable.
#[derive(Debug, PartialEq)]
enum CardName {
    Index(usize),
    /// The start of one.
    Uuid(String),
}

pub struct Allotment {
    /// As the variable has it.
    text: String,
    entries: Vec<CardName>,
    /// Otherwise CUDA numbers the fastest card first, by a guess of its own.
    is_in_pci_order: bool,
}

impl CardName {
    fn parse(text: &str) -> Option<CardName> {
        let text = text.trim().to_lowercase();
        match text.strip_prefix("gpu-").or(text.strip_prefix("mig-")) {
            Some(uuid) => Some(CardName::Uuid(uuid.replace('-', ""))),
            None => text.parse().ok().map(CardName::Index),
        }
    }
}

/// The NVIDIA cards that are seen through the same API as `adapter`, in the order of their PCI addresses.
fn cards_beside<'a>(adapter: &Capabilities, all: &[&'a Capabilities]) -> Vec<&'a Capabilities> {
    let mut cards: Vec<_> = all.iter().copied().filter(|card| card.cuda.is_some() && card.api == adapter.api).collect();
    cards.sort_by_key(|card| card.cuda.as_ref().map(|identity| &identity.pci_address));
    cards
}

impl Allotment {
    /// `None` if the variable is not set.
    pub fn of_process() -> Option<&'static Allotment> {
        static ALLOTMENT: LazyLock<Option<Allotment>> = LazyLock::new(|| {
            let text = std::env::var(VARIABLE).ok()?;
            let is_in_pci_order = std::env::var("CUDA_DEVICE_ORDER").is_ok_and(|order| order == "PCI_BUS_ID");
            Some(Allotment { is_in_pci_order, ..Allotment::parse(&text) })
        });
        ALLOTMENT.as_ref()
    }

    /// As in CUDA, the list ends at the first entry that means nothing, such as `-1`.
    fn parse(text: &str) -> Allotment {
        let entries = text.split(',').map_while(CardName::parse).collect();
        Allotment { text: text.to_owned(), entries, is_in_pci_order: false }
    }

    /// Whether indices leave a choice among `cards`. A container or a control group that shows a job only its own
    /// cards may keep the numbers that they have on the host.
    fn chooses_by_index(&self, cards: &[&Capabilities]) -> bool {
        let indices = self.entries.iter().filter(|entry| matches!(entry, CardName::Index(_))).count();
        indices > 0 && indices < cards.len()
    }

    /// Adapters that are not NVIDIA's are always allowed.
    pub fn allows(&self, adapter: &Capabilities, all: &[&Capabilities]) -> bool {
        let Some(identity) = &adapter.cuda else { return true };
        let cards = cards_beside(adapter, all);
        self.entries.iter().any(|entry| match entry {
            CardName::Index(_) if !self.chooses_by_index(&cards) => true,
            CardName::Index(index) => cards.get(*index).is_some_and(|card| card.index == adapter.index),
            CardName::Uuid(start) => identity.uuid.as_ref().is_some_and(|uuid| uuid.starts_with(start)),
        })
    }

    /// Why the adapter that a run is to use, or else the CPU, may not be what the variable means.
    pub fn warning(&self, used: Option<&Capabilities>, all: &[&Capabilities]) -> Option<Warning> {
        let warning = |doubt: String, fix: &str| {
            Some(Warning::new(Code::Machine, format!("{VARIABLE} is \"{}\", {doubt}", self.text), fix))
        };
        let Some(adapter) = used else {
            if all.iter().all(|adapter| self.allows(adapter, all)) {
                return None;
            }
            let doubt = "which names none of the GPUs, so this runs on the CPU".to_owned();
            return warning(doubt, "name a GPU in it, or use --backend cpu");
        };
        let name = format!("adapter {} ({})", adapter.index, adapter.name);
        if !self.allows(adapter, all) {
            return warning(format!("which leaves out {name}"), "remove --device, to use a GPU that it names");
        }
        if adapter.cuda.is_none() {
            if self.entries.is_empty() {
                return None;
            }
            let doubt = format!("but this runs on {name}, which CUDA does not number");
            return warning(doubt, "check with `lbm devices` that this is the job's own GPU, or unset the variable");
        }
        let cards = cards_beside(adapter, all);
        let are_alike = cards.iter().all(|card| card.name == adapter.name);
        let have_addresses = cards.iter().flat_map(|card| &card.cuda).all(|card| !card.pci_address.is_empty());
        let is_order_known = have_addresses && (are_alike || self.is_in_pci_order);
        if self.chooses_by_index(&cards) && !is_order_known {
            let doubt = format!("which is taken to name {name}, but CUDA may number the cards in another order");
            return warning(doubt, "list UUIDs from `nvidia-smi -L` in it, or set CUDA_DEVICE_ORDER=PCI_BUS_ID");
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::capabilities::CudaIdentity;

    /// Three cards that Vulkan does not list in the order of their addresses, and one of another make.
    fn node() -> Vec<Capabilities> {
        let card = |index: usize, bus: &str, uuid: &str| Capabilities {
            index,
            cuda: Some(CudaIdentity { pci_address: format!("0000:{bus}:00.0"), uuid: Some(uuid.to_owned()) }),
            ..Capabilities::modest()
        };
        let other = Capabilities { index: 3, ..Capabilities::modest() };
        vec![card(0, "c1", "aa11bb22cc"), card(1, "07", "0f1e2d3c4b"), card(2, "4e", "9988776655"), other]
    }

    fn allowed(text: &str, adapters: &[Capabilities]) -> Vec<usize> {
        let all: Vec<&Capabilities> = adapters.iter().collect();
        let allotment = Allotment::parse(text);
        all.iter().filter(|adapter| allotment.allows(adapter, &all)).map(|adapter| adapter.index).collect()
    }

    #[test]
    fn cards_are_named_as_cuda_names_them() {
        let node = node();
        assert_eq!(allowed("0", &node), [1, 3]);
        assert_eq!(allowed("2, 1", &node), [0, 2, 3]);
        assert_eq!(allowed("1,-1,2", &node), [2, 3]);
        assert_eq!(allowed("GPU-AA11BB22-cc", &node), [0, 3]);
        for none in ["", "-1", "NoDevFiles", "7", "GPU-123"] {
            assert_eq!(allowed(none, &node), [3], "{none}");
        }
        assert_eq!(allowed("5", &node[..1]), [0], "a job that sees only its own card");
    }

    #[test]
    fn only_a_doubtful_choice_is_warned_of() {
        let finding = |text: &str, adapters: &[Capabilities], used: Option<usize>| {
            let all: Vec<&Capabilities> = adapters.iter().collect();
            Allotment::parse(text).warning(used.map(|index| all[index]), &all).map(|warning| warning.finding)
        };
        let mut node = node();
        assert_eq!(finding("0", &node, Some(1)), None);
        assert_eq!(finding("", &node[3..], None), None);
        assert!(finding("0", &node, Some(0)).unwrap().contains("leaves out adapter 0"));
        assert!(finding("0", &node, Some(3)).unwrap().contains("does not number"));
        assert!(finding("", &node, None).unwrap().contains("runs on the CPU"));
        node[0].name = "a faster card".into();
        assert!(finding("0", &node, Some(1)).unwrap().contains("another order"));
        assert_eq!(finding("GPU-0f1e", &node, Some(1)), None);
    }
}
