# One triangle for each group: where two implementations agree bit for bit, and how far they part.
side = rows_count - 1
panel = side + 2.6  # in cells: a title, the triangle, and the names below it
plot_height = 0.17 * panel * series_count
key_extra = -1
axis_height = 0
load 'style.gp'

unset key
unset tics
unset border
unset grid
set xrange [0.5:side + 0.5]
set yrange [panel * series_count:0]
down(number, row) = (number - 1) * panel + row - 0.2

do for [p=1:series_count] {
    set label series[p] at screen 0.02, first down(p, 0.8) left noenhanced font 'sans-serif Bold'
    do for [i=1:side] {
        set label rows[i + 1] at graph 0, first down(p, i + 1) right noenhanced offset -0.5, 0
        set label rows[i] at i, down(p, side + 2) center noenhanced
    }
}

# The further apart, the darker: from a pale tint at 1e-8 to a strong one at 1.
depth(distance) = distance > 1 ? 0.75 : distance > 1e-8 ? 0.75 + log10(distance) / 12 : 0.08
tint(channel, amount) = int(255 - (255 - channel) * amount)
shade(amount) = tint(0xD5, amount) * 65536 + tint(0x5E, amount) * 256 + tint(0x00, amount)
distance(unused) = strcol(5) eq '' ? 0 : $5
brief(text) = text[1:5] . sprintf('%d', int(real(text[6:*] . '.0')))  # 1.2e-07 as 1.2e-7
number(value) = value < 0.1 ? brief(sprintf('%.1e', value)) : sprintf('%.2f', value)
entry(unused) = $4 == 0 ? '=' : distance(0) > 0 ? number($5) : '≠'

plot data using 2:(down($1, $3)):(0.5):(0.5):($4 == 0 ? 0xFFFFFF : shade(depth(distance(0)))) \
         with boxxyerror lc rgb variable fs solid noborder, \
     data using 2:(down($1, $3)):(0.5):(0.5) with boxxyerror lc rgb '#999999' lw 0.7 fs empty, \
     data using 2:(down($1, $3)):(entry(0)) with labels
