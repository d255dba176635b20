//! From the pixels of a frame to the compressed indices of a GIF's palette.

use std::sync::atomic::{AtomicU16, Ordering};

use image::RgbImage;

use super::frames::FRAMES_PER_SECOND;

/// The highest bits of each channel that choose a colour of the palette. Each more makes the table of
/// nearest colours eight times larger.
const CHANNEL_BITS: usize = 6;
const HIGHEST_LEVEL: usize = (1 << CHANNEL_BITS) - 1;
/// In the table, for a colour that no frame has had yet. No index of a palette is as large.
const UNKNOWN: u16 = u16::MAX;

/// One palette for all the frames of a film. Many threads may compress frames with it at once.
pub struct GifColours {
    pub(super) palette: Vec<[u8; 3]>,
    /// The index of the nearest to each colour, by the highest bits of red, green and blue. A film has few of all the
    /// colours, so each is searched for when it first comes.
    nearest: Vec<AtomicU16>,
}

/// A compressed frame.
pub struct GifFrame(pub(super) gif::Frame<'static>);

impl GifColours {
    /// `palette` has up to 256 colours.
    pub fn new(palette: &[[u8; 3]]) -> GifColours {
        let nearest = (0..1 << (3 * CHANNEL_BITS)).map(|_| AtomicU16::new(UNKNOWN)).collect();
        GifColours { palette: palette.to_vec(), nearest }
    }

    /// `None` if `picture` is too large for a GIF.
    pub fn compress(&self, picture: &RgbImage) -> Option<GifFrame> {
        let width = u16::try_from(picture.width()).ok()?;
        let height = u16::try_from(picture.height()).ok()?;
        let (pixels, _) = picture.as_chunks();
        let indices: Vec<u8> = pixels.iter().map(|pixel| self.index_for(*pixel)).collect();
        let delay = 100 / FRAMES_PER_SECOND;
        let mut frame = gif::Frame { width, height, delay, buffer: indices.into(), ..Default::default() };
        frame.make_lzw_pre_encoded();
        Some(GifFrame(frame))
    }

    #[inline]
    fn index_for(&self, colour: [u8; 3]) -> u8 {
        let level = |channel: usize| usize::from(colour[channel]) >> (8 - CHANNEL_BITS);
        let key = level(0) << (2 * CHANNEL_BITS) | level(1) << CHANNEL_BITS | level(2);
        match self.nearest[key].load(Ordering::Relaxed) {
            UNKNOWN => self.search(key),
            index => index as u8,
        }
    }

    /// Threads that search for one colour at once find the same index, so they need no lock.
    #[cold]
    fn search(&self, key: usize) -> u8 {
        let index = nearest(&self.palette, colour_of_key(key));
        self.nearest[key].store(u16::from(index), Ordering::Relaxed);
        index
    }
}

fn colour_of_key(key: usize) -> [i32; 3] {
    let levels = [key >> (2 * CHANNEL_BITS), key >> CHANNEL_BITS, key];
    levels.map(|level| ((level & HIGHEST_LEVEL) * 255 / HIGHEST_LEVEL) as i32)
}

fn nearest(palette: &[[u8; 3]], colour: [i32; 3]) -> u8 {
    let squared_distance =
        |other: [u8; 3]| -> i32 { (0..3).map(|channel| (colour[channel] - i32::from(other[channel])).pow(2)).sum() };
    (0..palette.len()).min_by_key(|index| squared_distance(palette[*index])).unwrap_or(0) as u8
}
