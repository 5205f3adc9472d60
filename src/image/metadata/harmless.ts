/**
 * What stays when a location is removed. Programs keep inventing fields for places, so anything
 * that isn't listed here goes. Captions and keywords stay, whatever they say.
 */

const numbers = (...spans: (number | [from: number, to: number])[]): Set<number> =>
  new Set(
    spans.flatMap((span) =>
      Array.isArray(span)
        ? Array.from({ length: span[1] - span[0] + 1 }, (_, i) => span[0] + i)
        : span,
    ),
  );

/** The camera, the lens, the exposure, times, authorship, captions and ratings. */
// prettier-ignore
export const EXIF_TAGS = numbers(
  [269, 272], 274, 282, 283, 285, 296, 305, 306, 315, 316, 318, 319, 529, 531, 18246, 18249,
  33432, 33434, 33437, 34850, 34852, 34855, 34856, [34864, 34869], 36864, 36867, 36868,
  [36880, 36882], 37121, 37122, [37377, 37386], 37396, 37510, [37520, 37522], [40091, 40095],
  [40960, 40963], [41483, 41488], [41492, 41495], [41728, 41730], [41985, 41994], 41996, 42016,
  [42032, 42044], [42080, 42082], 42240,
);

/** As 256 × record + dataset: the encoding, titles, keywords, dates, authorship and captions. */
export const IPTC_DATASETS = new Set([
  256,
  256 + 90,
  ...[
    0, 5, 7, 10, 12, 15, 20, 22, 25, 40, 55, 60, 62, 63, 65, 70, 80, 85, 103, 105, 110, 115, 116,
    120, 122,
  ].map((dataset) => 512 + dataset),
]);

/** The standard's keywords, and ImageMagick's dates. */
export const PNG_KEYWORDS =
  /^(Title|Author|Description|Copyright|Creation Time|Software|Disclaimer|Warning|Source|Comment|date:\w+)$/i;

const ALL = /^/;
const only = (names: string): RegExp => new RegExp(`^(${names.replaceAll(' ', '|')})$`);

/** Properties and their fields, by namespace, without its scheme and its last / or #. */
export const XMP_NAMES: Record<string, RegExp> = {
  'www.w3.org/1999/02/22-rdf-syntax-ns': ALL,
  'www.w3.org/2000/xmlns': ALL,
  'www.w3.org/XML/1998/namespace': ALL,
  'adobe:ns:meta': ALL,
  'purl.org/dc/elements/1.1': only(
    'contributor creator date description format language publisher rights subject title type',
  ),
  'ns.adobe.com/xap/1.0': only(
    'CreateDate CreatorTool Label MetadataDate ModifyDate Nickname Rating',
  ),
  'ns.adobe.com/xap/1.0/rights': only('Certificate Marked Owner UsageTerms WebStatement'),
  'ns.adobe.com/xap/1.0/mm': only('DerivedFrom DocumentID History InstanceID OriginalDocumentID'),
  'ns.adobe.com/xap/1.0/sType/ResourceEvent': only('action changed instanceID softwareAgent when'),
  'ns.adobe.com/xap/1.0/sType/ResourceRef': only('documentID instanceID originalDocumentID'),
  'ns.adobe.com/xap/1.0/sType/Dimensions': only('h unit w'),
  'ns.adobe.com/xmp/sType/Area': only('d h unit w x y'),
  'ns.adobe.com/photoshop/1.0': only(
    'AuthorsPosition CaptionWriter Category ColorMode Credit DateCreated Headline ICCProfile Instructions Source SupplementalCategories TransmissionReference Urgency',
  ),
  'ns.adobe.com/tiff/1.0': only(
    'Artist Copyright DateTime Image\\w+ Make Model Orientation ResolutionUnit Software [XY]Resolution',
  ),
  'ns.adobe.com/exif/1.0': only(
    '\\w+Value ColorSpace Contrast CustomRendered DateTime\\w+ DigitalZoomRatio ExifVersion Exposure\\w+ FNumber Fired Flash\\w* Focal\\w+ Function GainControl ISOSpeedRatings LightSource MeteringMode Mode Pixel[XY]Dimension RedEyeMode Return Saturation Scene\\w+ SensingMethod Sharpness SubjectDistance\\w* UserComment WhiteBalance',
  ),
  'ns.adobe.com/exif/1.0/aux': only(
    'ApproximateFocusDistance Firmware FlashCompensation ImageNumber Lens\\w* OwnerName SerialNumber',
  ),
  'cipa.jp/exif/1.0': only(
    'BodySerialNumber CameraOwnerName Gamma ISOSpeed Lens\\w+ PhotographicSensitivity RecommendedExposureIndex SensitivityType',
  ),
  'ns.adobe.com/lightroom/1.0': only('hierarchicalSubject weightedFlatSubject'),
  'iptc.org/std/Iptc4xmpCore/1.0/xmlns': only(
    'AltTextAccessibility CiEmailWork CiUrlWork CreatorContactInfo ExtDescrAccessibility IntellectualGenre Scene SubjectCode',
  ),
  'iptc.org/std/Iptc4xmpExt/2008-02-29': only('DigitalSourceType PersonInImage'),
  'creativecommons.org/ns': only('attributionName attributionURL license morePermissions'),
  'ns.useplus.org/ldf/xmp/1.0': only(
    '(CopyrightOwner|ImageCreator|Licensor)(ID|Name|URL)? DataMining',
  ),
  'www.metadataworkinggroup.com/schemas/regions': only(
    'AppliedToDimensions Area Name RegionList Regions Type',
  ),
  'ns.microsoft.com/photo/1.0': only('LastKeyword\\w+ Lens\\w+ Rating'),
  'www.digikam.org/ns/1.0': only('ColorLabel PickLabel TagsList'),
  'ns.google.com/photos/1.0/panorama': only(
    'CroppedArea\\w+ FullPano\\w+ Initial\\w+ Pose(Heading|Pitch|Roll)Degrees ProjectionType UsePanoramaViewer',
  ),
  // Develop settings.
  'ns.adobe.com/camera-raw-settings/1.0': ALL,
  'darktable.sf.net': ALL,
};
