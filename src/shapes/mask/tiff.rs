//! The TIFFs of scientific programs that the `image` crate refuses: palettes, and samples of any number type.

use std::io::{self, Cursor};

use image::metadata::Orientation;
use image::{DynamicImage, Rgb32FImage, RgbImage};
use num_traits::AsPrimitive;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, PhotometricInterpretation, SampleFormat, Tag};

use super::limits::{MAX_PIXELS, check_size, unreadable};
use crate::error::{Error, Result};

/// An `f64` is the widest sample.
const MAX_SAMPLE_BYTES: u64 = 8;

pub enum TiffPixels {
    /// In its palette's colours.
    Palette(DynamicImage),
    /// Grey, with the file's own numbers, for which no value is black or white.
    Samples(DynamicImage),
    /// The `image` crate can decode it.
    Ordinary,
}

type TiffDecoder<'a> = Decoder<Cursor<&'a [u8]>>;

/// The extent of a picture that has one sample a pixel.
#[derive(Clone, Copy)]
pub struct SampleLayout {
    pub width: u32,
    pub height: u32,
    pub bits: u16,
}

impl SampleLayout {
    /// Each sample goes into all three channels, as the `image` crate has no grey picture of floats.
    pub fn picture(self, samples: Vec<f32>) -> Result<DynamicImage> {
        let channels = samples.into_iter().flat_map(|sample| [sample; 3]).collect();
        Ok(Rgb32FImage::from_raw(self.width, self.height, channels).ok_or_else(mismatched)?.into())
    }
}

/// What is made of the pixels of a picture that has a palette.
#[derive(Clone, Copy, PartialEq)]
enum PaletteUse {
    Colours,
    Indices,
}

pub fn load(contents: &[u8]) -> Result<TiffPixels> {
    decode(contents, PaletteUse::Colours)
}

/// As samples. `None` unless it has a palette.
pub fn palette_indices(contents: &[u8]) -> Result<Option<DynamicImage>> {
    Ok(if let TiffPixels::Palette(indices) = decode(contents, PaletteUse::Indices)? { Some(indices) } else { None })
}

fn decode(contents: &[u8], palette_use: PaletteUse) -> Result<TiffPixels> {
    let mut decoder = open(contents)?;
    if decoder.more_images() {
        return Err(Error::input("it is a stack of several pictures, and which one is meant is ambiguous")
            .help("save one slice as a file of its own"));
    }
    let bits = first_value(&mut decoder, Tag::BitsPerSample).unwrap_or(1);
    let samples_a_pixel = first_value(&mut decoder, Tag::SamplesPerPixel).unwrap_or(1);
    let format = first_value(&mut decoder, Tag::SampleFormat);
    let interpretation = first_value(&mut decoder, Tag::PhotometricInterpretation);
    let is_unsigned = format.is_none_or(|format| format == SampleFormat::Uint.to_u16());
    let has_palette = interpretation == Some(PhotometricInterpretation::RGBPalette.to_u16());
    let is_plain_grey = !has_palette && is_unsigned && matches!(bits, 1 | 8 | 16);
    if samples_a_pixel != 1 || is_plain_grey {
        return Ok(TiffPixels::Ordinary);
    }

    let (width, height) = decoder.dimensions().map_err(unreadable)?;
    check_size(width, height)?;
    let layout = SampleLayout { width, height, bits };
    let orientation = orientation(&mut decoder);
    let mut pixels = if has_palette {
        let grey_file = declared_grey(contents, &mut decoder).map_err(unreadable)?;
        let indices = samples(&mut open(&grey_file)?, layout)?;
        match palette_use {
            PaletteUse::Colours => palette_picture(indices, &mut decoder, layout)?,
            PaletteUse::Indices => layout.picture(indices)?,
        }
    } else {
        layout.picture(samples(&mut decoder, layout)?)?
    };
    pixels.apply_orientation(orientation);
    Ok(if has_palette { TiffPixels::Palette(pixels) } else { TiffPixels::Samples(pixels) })
}

fn open(contents: &[u8]) -> Result<TiffDecoder<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = usize::try_from(MAX_SAMPLE_BYTES * MAX_PIXELS).unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let decoder = Decoder::new(Cursor::new(contents)).map_err(unreadable)?;
    Ok(decoder.with_limits(limits))
}

fn first_value(decoder: &mut TiffDecoder, tag: Tag) -> Option<u16> {
    let values = decoder.find_tag_unsigned_vec(tag).ok().flatten()?;
    values.first().copied()
}

fn orientation(decoder: &mut TiffDecoder) -> Orientation {
    let code = first_value(decoder, Tag::Orientation);
    code.and_then(|code| Orientation::from_exif(code as u8)).unwrap_or(Orientation::NoTransforms)
}

fn mismatched() -> Error {
    unreadable("its samples do not match its size or its palette")
}

fn palette_picture(indices: Vec<f32>, decoder: &mut TiffDecoder, layout: SampleLayout) -> Result<DynamicImage> {
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap).map_err(unreadable)?;

    // A palette lists all its reds, then its greens and then its blues, in 16 bits.
    let colour_count = palette.len() / 3;
    let mut channels = Vec::with_capacity(3 * indices.len());
    for index in indices.into_iter().map(|index| index as usize) {
        if index >= colour_count {
            return Err(mismatched());
        }
        channels.extend([0, 1, 2].map(|channel| (palette[channel * colour_count + index] >> 8) as u8));
    }
    let picture = RgbImage::from_raw(layout.width, layout.height, channels).ok_or_else(mismatched)?;
    Ok(picture.into())
}

/// A copy of the file that calls its indices shades of grey, as the `tiff` crate decodes no picture with a palette.
fn declared_grey(contents: &[u8], decoder: &mut TiffDecoder) -> io::Result<Vec<u8>> {
    let offset = value_offset(decoder, Tag::PhotometricInterpretation)? as usize;
    let grey = PhotometricInterpretation::BlackIsZero.to_u16();
    let mut copy = contents.to_vec();
    let Some(value) = copy.get_mut(offset..).and_then(|rest| rest.first_chunk_mut()) else {
        return Err(io::ErrorKind::UnexpectedEof.into());
    };
    *value = if decoder.byte_order() == ByteOrder::BigEndian { grey.to_be_bytes() } else { grey.to_le_bytes() };
    Ok(copy)
}

/// In bytes. A directory is a count and that many entries. Each entry is a tag, a type, a count and a value.
struct DirectoryLayout {
    count_size: u64,
    entry_size: u64,
    /// From the start of an entry.
    value_offset: u64,
}

const CLASSIC_DIRECTORY: DirectoryLayout = DirectoryLayout { count_size: 2, entry_size: 12, value_offset: 8 };
const BIG_DIRECTORY: DirectoryLayout = DirectoryLayout { count_size: 8, entry_size: 20, value_offset: 12 };
/// The version follows the two bytes that give the byte order.
const VERSION_OFFSET: u32 = 2;
const BIG_TIFF_VERSION: u16 = 43;

/// Where in the file the value of `tag` lies.
fn value_offset(decoder: &mut TiffDecoder, tag: Tag) -> io::Result<u64> {
    decoder.goto_offset(VERSION_OFFSET)?;
    let layout = if decoder.read_short()? == BIG_TIFF_VERSION { BIG_DIRECTORY } else { CLASSIC_DIRECTORY };
    let directory = decoder.ifd_pointer().map_or(0, |pointer| pointer.0);
    let mut entry = directory + layout.count_size;
    loop {
        decoder.goto_offset_u64(entry)?;
        if decoder.read_short()? == tag.to_u16() {
            return Ok(entry + layout.value_offset);
        }
        entry += layout.entry_size;
    }
}

/// One number a pixel, row by row from the top.
fn samples(decoder: &mut TiffDecoder, layout: SampleLayout) -> Result<Vec<f32>> {
    if !layout.bits.is_power_of_two() {
        return Err(unreadable(format!("it has {} bits a pixel", layout.bits)));
    }
    Ok(match decoder.read_image().map_err(unreadable)? {
        DecodingResult::U8(bytes) => unpacked(&bytes, layout),
        DecodingResult::U16(samples) => as_f32(samples),
        DecodingResult::U32(samples) => as_f32(samples),
        DecodingResult::U64(samples) => as_f32(samples),
        DecodingResult::I8(samples) => as_f32(samples),
        DecodingResult::I16(samples) => as_f32(samples),
        DecodingResult::I32(samples) => as_f32(samples),
        DecodingResult::I64(samples) => as_f32(samples),
        DecodingResult::F16(samples) => samples.into_iter().map(f32::from).collect(),
        DecodingResult::F32(samples) => samples,
        DecodingResult::F64(samples) => as_f32(samples),
    })
}

fn as_f32<T: AsPrimitive<f32>>(samples: Vec<T>) -> Vec<f32> {
    samples.into_iter().map(T::as_).collect()
}

/// Small samples share a byte, from its high end, and each row starts a new one.
pub fn unpacked(bytes: &[u8], layout: SampleLayout) -> Vec<f32> {
    let bits = usize::from(layout.bits);
    let width = layout.width as usize;
    let mut samples = Vec::with_capacity(width * layout.height as usize);
    for row in bytes.chunks_exact((width * bits).div_ceil(8)) {
        for x in 0..width {
            let first_bit = x * bits;
            let at_high_end = row[first_bit / 8] << (first_bit % 8);
            samples.push(f32::from(at_high_end >> (8 - bits)));
        }
    }
    samples
}
