use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use ndarray::Array2;
use tiff::encoder::{TiffEncoder, TiffKind, TiffValue, colortype};
use tiff::tags::Tag;

use super::solid::decode;
use crate::shapes::tone::Tone;

fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut contents = Cursor::new(Vec::new());
    picture.into().write_to(&mut contents, format).unwrap();
    contents.into_inner()
}

fn dark(x: u32, y: u32) -> bool {
    x < 8 && y < 8
}

fn samples_tiff<C: colortype::ColorType<Inner: Copy>>(low: C::Inner, high: C::Inner) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let samples: Vec<_> = (0..24 * 16).map(|at| if dark(at % 24, at / 24) { low } else { high }).collect();
    let mut contents = Cursor::new(Vec::new());
    TiffEncoder::new(&mut contents).unwrap().write_image::<C>(24, 16, &samples).unwrap();
    contents.into_inner()
}

/// Its palette runs from white to black, as that of a binary picture from ImageJ does.
fn write_palette_tiff(mut encoder: TiffEncoder<&mut Cursor<Vec<u8>>, impl TiffKind>) {
    let indices: Vec<u8> = (0..24 * 16).map(|at| if dark(at % 24, at / 24) { 255 } else { 0 }).collect();
    let palette: Vec<u16> = (0..3 * 256).map(|entry| (255 - entry % 256) << 8).collect();
    let mut picture = encoder.new_image::<colortype::Gray8>(24, 16).unwrap();
    picture.encoder().write_tag(Tag::PhotometricInterpretation, 3u16).unwrap();
    picture.encoder().write_tag(Tag::ColorMap, &palette[..]).unwrap();
    picture.write_data(&indices).unwrap();
}

#[test]
fn a_dark_top_left_corner_is_found_however_it_is_saved() {
    let mut palette = Cursor::new(Vec::new());
    let mut big_palette = Cursor::new(Vec::new());
    write_palette_tiff(TiffEncoder::new(&mut palette).unwrap());
    write_palette_tiff(TiffEncoder::new_big(&mut big_palette).unwrap());
    let grey = |low: u8, high: u8| GrayImage::from_fn(24, 16, |x, y| Luma([if dark(x, y) { low } else { high }]));
    let files = [
        palette.into_inner(),
        big_palette.into_inner(),
        samples_tiff::<colortype::Gray32Float>(0.0, 1.0),
        samples_tiff::<colortype::Gray32Float>(100.0, 255.0),
        samples_tiff::<colortype::Gray64Float>(-3.5, -1.0),
        samples_tiff::<colortype::GrayI16>(-1000, 400),
        samples_tiff::<colortype::Gray32>(1, 2),
        saved(grey(0, 255), ImageFormat::Jpeg),
        saved(grey(0, 253), ImageFormat::Bmp),
        saved(grey(0, 1), ImageFormat::Tiff),
        saved(ImageBuffer::from_fn(24, 16, |x, y| Luma([u16::from(!dark(x, y))])), ImageFormat::Png),
        saved(RgbaImage::from_fn(24, 16, |x, y| Rgba([0, 0, 0, if dark(x, y) { 255 } else { 0 }])), ImageFormat::Png),
    ];
    for file in files {
        let read = decode(&file, Tone::Dark).unwrap();
        assert_eq!(read.shape, Array2::from_shape_fn((16, 24), |(y, x)| x < 8 && y >= 8));
        assert_eq!(read.doubts, []);
    }
}

#[test]
fn several_labels_are_ambiguous() {
    let labels = saved(GrayImage::from_fn(3, 1, |x, _| Luma([x as u8])), ImageFormat::Png);
    assert!(decode(&labels, Tone::Light).unwrap_err().to_string().contains("labels"));
}

#[test]
fn labels_that_are_thresholded_are_named() {
    let finding = |picture: DynamicImage| {
        let read = decode(&saved(picture, ImageFormat::Png), Tone::Dark).unwrap();
        read.doubts.first().map(|doubt| doubt.finding.clone()).unwrap_or_default()
    };
    let bands = |values: [u8; 3]| RgbImage::from_fn(12, 6, |x, _| Rgb([values[x as usize / 4]; 3])).into();
    assert!(finding(ImageBuffer::from_fn(4, 1, |x, _| Luma([x as u16 + 1])).into()).contains("1, 2, 3 and 4"));
    assert!(finding(bands([0, 1, 2])).contains("labels 0, 1 and 2"));
    assert!(finding(bands([0, 1, 255])).contains("labels 0, 1 and 255"));
    assert!(finding(bands([0, 128, 255])).contains("labels 0, 128 and 255"));
    assert!(finding(GrayImage::from_fn(256, 6, |x, _| Luma([x as u8])).into()).contains("shades"));
    // Neither a smoothed edge nor a second dark colour leaves any doubt.
    let edge = GrayImage::from_fn(12, 6, |x, _| Luma([(x.saturating_sub(4) * 90).min(255) as u8]));
    assert_eq!([finding(edge.into()), finding(bands([0, 30, 255]))], ["", ""]);
}
